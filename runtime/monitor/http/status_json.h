// A job's status as the JSON that the page reads. Its members are named as in status.h.
#pragma once
#include "runtime/monitor/http/document.h"

// The text holds no '<', so that it can stand in a script element.
void rt_status_json_write(RtDocument *document, const RtJobStatus *status);
