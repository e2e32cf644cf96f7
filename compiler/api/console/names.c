#include "compiler/api/console/names.h"

#include "compiler/binder/query/query.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/unparse.h"

#include <sys/stat.h>

// A table or a file that the statement names.
typedef struct Mention {
    const char *name; // Its alias, if it has one.
    FieldList columns;
} Mention;
typedef LIST(Mention) MentionList;

static bool is_in_from_clause(TokenList statement, int position) {
    for (int depth = 0; position >= 0 && depth >= 0; position--) {
        const Token *token = &statement.items[position];
        depth += token_is(token, ")") - token_is(token, "(");
        if (depth == 0 && token_is_among(token, " FROM SELECT WHERE BY HAVING WINDOW VALUES ")) {
            return token_is(token, "FROM");
        }
    }
    return false;
}

bool names_table_follows(TokenList statement, int position) {
    const Token *token = &statement.items[position];
    return token_is_among(token, " FROM JOIN INTO OVERWRITE TABLE VIEW DESCRIBE ") ||
           (position == 0 && token_is(token, "DESC")) ||
           (position > 0 && token_is(token, "EXISTS") && token_is(token - 1, "IF")) ||
           (token_is(token, ",") && is_in_from_clause(statement, position));
}

NameList names_path_ending_at(Compiler *c, TokenList statement, int position) {
    int first = position;
    while (first >= 2 && token_is(&statement.items[first - 1], ".")) {
        first -= 2;
    }
    NameList path = {0};
    for (int i = first; i <= position; i += 2) {
        LIST_PUSH(c->arena, &path, statement.items[i].text);
    }
    return path;
}

static FieldList entry_columns(Compiler *c, const CatalogEntry *entry) {
    if (entry->table) {
        return table_fields(c, entry->table);
    }
    FieldList columns = entry->view->query_columns;
    LIST_DETACH(c->arena, &columns);
    for (int i = 0; i < columns.count && i < entry->view->column_names.count; i++) {
        columns.items[i].name = entry->view->column_names.items[i];
    }
    return columns;
}

static FieldList table_columns(Compiler *c, NameList parts) {
    ObjectPath path;
    const CatalogEntry *entry =
        catalog_object_path(c, (Span){0}, catalog_current(c->catalog), parts, &path)
            ? catalog_find(c->catalog, path)
            : NULL;
    return entry ? entry_columns(c, entry) : (FieldList){0};
}

// A pipe is left alone, as to look at its rows would be to wait for them and to take them.
static FieldList file_columns(StcEnvironment *env, Compiler *c, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode))) {
        return (FieldList){0};
    }
    const char *sql = FORMAT(c, "SELECT * FROM %s", unparse_string(c, path));
    Compiler trial = typed_text_compiler(env, sql, strlen(sql));
    trial.catalog = catalog_copy(c, c->catalog);
    AstStatementList statements = {0};
    const Plan *rows =
        parse_script(&trial, &statements)
            ? bind_query(&trial, environment_create(&trial), statements.items[0]->query)
            : NULL;
    return rows ? rows->columns : (FieldList){0};
}

static Mention mention_at(StcEnvironment *env, Compiler *c, TokenList statement, int position) {
    const Token *tokens = statement.items;
    while (position + 2 < statement.count && token_is(&tokens[position + 1], ".")) {
        position += 2;
    }
    const Token *last = &tokens[position];
    Mention mention = {last->text,
                       last->kind == TOKEN_STRING
                           ? file_columns(env, c, last->text)
                           : table_columns(c, names_path_ending_at(c, statement, position))};
    position++;
    position += position < statement.count && token_is(&tokens[position], "AS");
    if (position < statement.count && token_is_name(&tokens[position])) {
        mention.name = tokens[position].text;
    }
    return mention;
}

static MentionList find_mentions(StcEnvironment *env, Compiler *c, TokenList statement) {
    MentionList mentions = {0};
    for (int i = 1; i < statement.count; i++) {
        const Token *token = &statement.items[i];
        if ((token_is_name(token) || token->kind == TOKEN_STRING) &&
            names_table_follows(statement, i - 1)) {
            LIST_PUSH(c->arena, &mentions, mention_at(env, c, statement, i));
        }
    }
    return mentions;
}

static void add_names(Compiler *c, NameList *names, FieldList columns) {
    LIST_EACH (column, columns) {
        LIST_PUSH(c->arena, names, column->name);
    }
}

NameList names_of_columns(StcEnvironment *env, Compiler *c, TokenList statement) {
    NameList names = {0};
    MentionList mentions = find_mentions(env, c, statement);
    LIST_EACH (mention, mentions) {
        add_names(c, &names, mention->columns);
    }
    if (names.count > 0) {
        return names;
    }
    NameList tables = catalog_entry_names(c, catalog_current(c->catalog), false);
    LIST_EACH (table, tables) {
        add_names(c, &names, table_columns(c, (NameList){table, 1}));
    }
    return names;
}

static NameList members_of(Compiler *c, MentionList mentions, const char *owner) {
    NameList names = {0};
    LIST_EACH (mention, mentions) {
        if (strcmp(mention->name, owner) == 0) {
            add_names(c, &names, mention->columns);
        }
        LIST_EACH (column, mention->columns) {
            if (column->type->kind == SQL_ROW && strcmp(column->name, owner) == 0) {
                add_names(c, &names, column->type->fields);
            }
        }
    }
    return names;
}

NameList names_within(StcEnvironment *env, Compiler *c, TokenList statement, NameList path) {
    NameList names = members_of(c, find_mentions(env, c, statement), LIST_LAST(path));
    if (names.count > 0) {
        return names;
    }
    add_names(c, &names, table_columns(c, path));
    DatabasePath database;
    if (catalog_database_path(c, (Span){0}, catalog_current(c->catalog), path, &database) &&
        catalog_has_database(c->catalog, database)) {
        LIST_APPEND(c->arena, &names, catalog_entry_names(c, database, false));
    }
    if (path.count == 1 && catalog_find_catalog(c->catalog, path.items[0])) {
        LIST_APPEND(c->arena, &names, catalog_database_names(c, path.items[0]));
    }
    return names;
}
