// The keys that SET knows. docs/settings.md lists the same.
#pragma once
#include "compiler/catalog/settings.h"

// Refuses a value that would change results in a way that is not supported. Flink accepts any key,
// so one that is unknown only draws a warning.
bool setting_check_key(Compiler *c, Option option);

// The keys that have an effect.
NameList setting_honoured_keys(Compiler *c);
