// The page, which tools/embed_page.py makes from the files of page/.
#pragma once

// The status, as JSON, goes between the two.
extern const char RT_PAGE_START[];
extern const char RT_PAGE_END[];

// A Content-Security-Policy that admits the page's own script and style, by their hashes.
extern const char RT_PAGE_POLICY[];
