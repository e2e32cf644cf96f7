#include "compiler/cli/shell/completion.h"

#include "compiler/cli/shell/commands.h"
#include "stdlib/display.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_LISTED_LINES = 12, COLUMN_GAP = 2 };

typedef struct Tab {
    EditLine *line;
    FILE *screen; // NULL if only a sole completion is wanted.
    const char *sql;
    size_t line_start; // These two are offsets in the SQL.
    size_t cursor;
    size_t start; // Of the word, if it has a replacement.
    char *replacement;
    unsigned char outcome;
} Tab;

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static size_t shared_length(const char *first, const char *last) {
    size_t length = 0;
    while (first[length] && first[length] == last[length]) {
        length++;
    }
    while (length > 0 && continues_character(first[length])) {
        length--;
    }
    return length;
}

static void replace_word(Tab *tab) {
    const char *text = tab->replacement;
    size_t length = strlen(text);
    if (mbstowcs(NULL, text, 0) == (size_t)-1) { // The name of a file need not be UTF-8.
        return;
    }
    int count = 0;
    for (size_t i = tab->start; i < tab->cursor; i++) {
        count += !continues_character(tab->sql[i]);
    }
    if (length > 1 && strchr("'` (", text[length - 1]) &&
        tab->sql[tab->cursor] == text[length - 1]) { // It is there already.
        el_cursor(tab->line, 1);
        count++;
    }
    el_deletestr(tab->line, count);
    el_insertstr(tab->line, text);
    tab->outcome = CC_REFRESH;
}

static StdBytes label_of(const char *text) {
    StdBytes label = std_bytes_of(text);
    label.length -= text[label.length - 1] == ' ';
    return label;
}

static void list(Tab *tab, const char *const *texts, int count) {
    int width = 0;
    for (int i = 0; i < count; i++) {
        width = MAX(width, std_display_fit(label_of(texts[i]), INT_MAX).width + COLUMN_GAP);
    }
    int per_line = MAX(terminal_screen().width / width, 1);
    int shown = MIN(count, per_line * MOST_LISTED_LINES);
    int gap = 0;
    for (int i = 0; i < shown; i++) {
        char label[STD_MESSAGE_SIZE];
        std_display_lines(label, sizeof label, label_of(texts[i]));
        fprintf(tab->screen, "%*s%s", i % per_line == 0 ? 0 : gap, i % per_line ? "" : "\n", label);
        gap = width - std_display_fit(label_of(texts[i]), INT_MAX).width;
    }
    if (shown < count) {
        fprintf(tab->screen, "\nand %d more", count - shown);
    }
    fputc('\n', tab->screen);
    tab->outcome = CC_REDISPLAY;
}

// The library calls this in the C locale, in which libedit would take no text but ASCII.
static void take(void *user_data, size_t start, const char *const *texts, int count) {
    Tab *tab = user_data;
    if (count == 0 || start < tab->line_start || (count > 1 && !tab->screen)) {
        return;
    }
    size_t length = shared_length(texts[0], texts[count - 1]);
    if (count == 1 || length > tab->cursor - start) {
        tab->start = start;
        tab->replacement = strndup(texts[0], length);
    } else {
        list(tab, texts, count);
    }
}

unsigned char completion_apply(EditLine *line, FILE *screen, StcEnvironment *env,
                               const char *earlier) {
    const LineInfo *info = el_line(line);
    char *sql = NULL;
    if (asprintf(&sql, "%s%.*s", earlier, (int)(info->lastchar - info->buffer), info->buffer) < 0) {
        return CC_ERROR;
    }
    Tab tab = {line, screen, sql, strlen(earlier), .outcome = CC_REFRESH_BEEP};
    tab.cursor = tab.line_start + (size_t)(info->cursor - info->buffer);
    stc_complete_sql(env, sql, tab.cursor, command_names(), take, &tab);
    if (tab.replacement) {
        replace_word(&tab);
    }
    free(tab.replacement);
    free(sql);
    return tab.outcome;
}

bool completion_apply_sole(EditLine *line, StcEnvironment *env, const char *earlier) {
    return completion_apply(line, NULL, env, earlier) == CC_REFRESH;
}
