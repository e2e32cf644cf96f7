// Binds UNPIVOT, which turns columns into rows.
#pragma once
#include "compiler/binder/query/query.h"

Plan *bind_unpivot(Compiler *c, Environment environment, const AstUnpivot *syntax);
