/* The named rules, which the viewer lists too. */
#ifndef NDLIFE_APPS_CLI_COMMANDS_RULES_H
#define NDLIFE_APPS_CLI_COMMANDS_RULES_H

#include "apps/cli/reports/report.h"

/* Fills and ends the report. */
void report_named_rules(struct report report);

#endif
