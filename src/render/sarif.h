/* The names that render/document.h replaces. */
#ifndef UK_RENDER_SARIF_H
#define UK_RENDER_SARIF_H

#include "render/document.h"
#include "render/render.h"

#define uk_report_sarif_results(report, text) uk_report_render_part(report, UNKNOT_FORMAT_SARIF, text, NULL)
#define UK_SARIF_CLOSING uk_document_closing(UNKNOT_FORMAT_SARIF)

#endif
