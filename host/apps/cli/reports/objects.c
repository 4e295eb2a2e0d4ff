#include "apps/cli/reports/objects.h"

#include "util/macros.h"
#include "util/speed.h"

#include <inttypes.h>
#include <string.h>

uint64_t objects_total(const ndlife_census *census) {
    uint64_t total = 0;
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(census, i)); i++) total += object->count;
    return total;
}

/* Empty unless it moves. */
static struct speed object_speed(const ndlife_object *object, unsigned dims) {
    return object->kind == NDLIFE_KIND_SPACESHIP ? speed_of(object->shift, object->period, dims) : (struct speed){""};
}

static int digits(uint64_t number) {
    return snprintf(NULL, 0, "%" PRIu64, number);
}

/* Of the columns that vary. One that no object fills is 0 wide, and is left out. */
struct widths {
    int count, name, speed, seed;
};

static struct widths measure(const struct object_list *list) {
    struct widths widths = {.count = (int)strlen("count")};
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(list->census, i)); i++) {
        int count = digits(object->count), speed = (int)strlen(object_speed(object, list->dims).text);
        int name = object->name ? (int)MAX(strlen(object->name), strlen("name")) : 0;
        int seed = list->has_seeds ? MAX(digits(object->seed), (int)strlen("seed")) : 0;
        widths = (struct widths){MAX(widths.count, count), MAX(widths.name, name), MAX(widths.speed, speed),
                                 MAX(widths.seed, seed)};
    }
    return widths;
}

static void print_column(FILE *out, int width, const char *text) {
    if (width) fprintf(out, "%-*s  ", width, text ? text : "");
}

void print_object_table(FILE *out, const struct object_list *list) {
    double total = (double)objects_total(list->census);
    if (!ndlife_census_object(list->census, 0)) return;
    struct widths widths = measure(list);
    fprintf(out, "%*s    share  ", widths.count, "count");
    print_column(out, widths.name, "name");
    fputs("kind        period  cells  ", out);
    print_column(out, widths.speed, "speed");
    if (widths.seed) fprintf(out, "%*s  ", widths.seed, "seed");
    fputs("code\n", out);
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(list->census, i)); i++) {
        fprintf(out, "%*" PRIu64 "  %6.2f%%  ", widths.count, object->count, 100 * (double)object->count / total);
        print_column(out, widths.name, object->name);
        fprintf(out, "%-10s  %6" PRIu64 "  %5" PRIu64 "  ", ndlife_kind_name(object->kind), object->period,
                object->population);
        print_column(out, widths.speed, object_speed(object, list->dims).text);
        if (widths.seed) fprintf(out, "%*" PRIu64 "  ", widths.seed, object->seed);
        fprintf(out, "%s\n", object->code);
    }
}

void print_object_csv(FILE *out, const struct object_list *list) {
    fprintf(out, "code,name,kind,period,speed,population,count%s\n", list->has_seeds ? ",seed" : "");
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(list->census, i)); i++) {
        struct speed speed = object_speed(object, list->dims);
        const char *quote = strchr(speed.text, ',') ? "\"" : "";
        fprintf(out, "%s,%s,%s,%" PRIu64 ",%s%s%s,%" PRIu64 ",%" PRIu64, object->code, object->name ? object->name : "",
                ndlife_kind_name(object->kind), object->period, quote, speed.text, quote, object->population,
                object->count);
        if (list->has_seeds) fprintf(out, ",%" PRIu64, object->seed);
        fputc('\n', out);
    }
}

void report_objects(struct report *report, const struct object_list *list) {
    if (!report_list(report, "objects")) return;
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(list->census, i)); i++) {
        struct report item = report_item(report, i);
        struct speed speed = object_speed(object, list->dims);
        report_text(&item, "code", object->code);
        report_text(&item, "name", object->name);
        report_text(&item, "kind", ndlife_kind_name(object->kind));
        report_value(&item, "period", "%" PRIu64, object->period);
        report_cell(&item, "shift", object->shift, list->dims);
        report_text(&item, "speed", *speed.text ? speed.text : NULL);
        report_value(&item, "population", "%" PRIu64, object->population);
        report_value(&item, "count", "%" PRIu64, object->count);
        if (list->has_seeds) report_value(&item, "seed", "%" PRIu64, object->seed);
        report_end_nested(&item);
    }
    report_end_list(report);
}
