#include "apps/cli/commands/rules.h"

#include "apps/cli/command.h"

#include <string.h>

/* The arguments of the run that shows a rule well. */
struct example {
    char text[256];
};

static struct example example_of(const ndlife_named_rule *named) {
    char size[48], *at = size;
    for (unsigned axis = 0; axis < named->dims; axis++) at += sprintf(at, axis ? "x%u" : "%u", named->side);
    const char *quote = strchr(named->name, ' ') ? "\"" : "";
    struct example example;
    snprintf(example.text, sizeof example.text, "-r %s%s%s%s --soup %s --density %g -g %u", quote, named->name,
             named->grid, quote, size, named->density, named->generations);
    return example;
}

static void report_rule(struct report item, const ndlife_named_rule *named) {
    report_text(&item, "name", named->name);
    report_text(&item, "rule", named->rule);
    report_value(&item, "dims", "%u", named->dims);
    report_text(&item, "grid", named->grid);
    report_value(&item, "side", "%u", named->side);
    report_value(&item, "density", "%g", named->density);
    report_value(&item, "generations", "%u", named->generations);
    report_text(&item, "arguments", example_of(named).text);
    report_end_nested(&item);
}

void report_named_rules(struct report report) {
    size_t count;
    const ndlife_named_rule *rules = ndlife_named_rules(&count);
    report_value(&report, "count", "%zu", count);
    if (report_list(&report, "rules")) {
        for (size_t i = 0; i < count; i++) report_rule(report_item(&report, i), &rules[i]);
        report_end_list(&report);
    }
    report_end(&report);
}

static void print_rules(void) {
    size_t count;
    const ndlife_named_rule *rules = ndlife_named_rules(&count);
    for (size_t i = 0; i < count; i++) {
        if (!i || rules[i].dims != rules[i - 1].dims)
            printf("%s%uD name%11s  %-27s  to see it: ndlife run -o a.gif\n", i ? "\n" : "", rules[i].dims, "", "rule");
        printf("%-18s  %-27s  %s\n", rules[i].name, rules[i].rule, example_of(&rules[i]).text);
    }
}

static ndlife_status list_rules(ndlife_context *context, struct options *options) {
    (void)context;
    if (wants_report(options))
        report_named_rules((struct report){.out = stdout, .only = options->print});
    else
        print_rules();
    return NDLIFE_OK;
}

const struct command rules_command = {
    .name = "rules",
    .operands = "",
    .purpose = "List the rules that --rule takes by name, each with a start that shows it well.",
    .examples = "  ndlife rules --json\n",
    .fields = "count, rules",
    .run = list_rules,
};
