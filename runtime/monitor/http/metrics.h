// A job's status in the text format of Prometheus, version 0.0.4. docs/http.md lists the metrics.
#pragma once
#include "runtime/monitor/http/document.h"

void rt_metrics_write(RtDocument *document, const RtJobStatus *status);
