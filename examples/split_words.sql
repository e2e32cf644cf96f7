-- A table function that splits a line into its words, each with its length in bytes.
--
--     stc run examples/split_words.sql
--
-- The LEFT JOIN keeps a line that has no words.

CREATE FUNCTION split(line STRING) RETURNS TABLE (word STRING, length INT)
LANGUAGE C AS $$
    const char *separators = stc_parameter(call, "separators");
    for (int start = 0, end = 0; end <= line.length; end++) {
        if (end == line.length || strchr(separators, line.data[end])) {
            if (end > start) {
                emit(stc_bytes(line.data + start, end - start), end - start);
            }
            start = end + 1;
        }
    }
$$ WITH ('separators' = ' ,');

CREATE VIEW lines (id, line) AS VALUES (1, 'to be, or not'), (2, ' '), (3, 'that is');

SELECT id, word, length
FROM lines LEFT JOIN LATERAL TABLE(split(line)) AS words(word, length) ON TRUE;
