/* Numbers shortened for people: "2.5 M", "1.5 GiB", "40 ms". */
#ifndef NDLIFE_APPS_CLI_TERMINAL_LABEL_H
#define NDLIFE_APPS_CLI_TERMINAL_LABEL_H

struct label {
    char text[32];
};

struct label count_label(double count);
struct label bytes_label(double bytes);
struct label duration_label(double seconds);

#endif
