#include "analysis/objects/names.h"

#include <string.h>

static const struct named_object table[] = {
    {"xs4_33", "block", "B3/S23"},
    {"xs6_696", "beehive", "B3/S23"},
    {"xs7_2596", "loaf", "B3/S23"},
    {"xs5_253", "boat", "B3/S23"},
    {"xs6_356", "ship", "B3/S23"},
    {"xs4_252", "tub", "B3/S23"},
    {"xs8_6996", "pond", "B3/S23"},
    {"xs7_25ac", "long boat", "B3/S23"},
    {"xs12_g8o653z11", "ship-tie", "B3/S23"},
    {"xs6_25a4", "barge", "B3/S23"},
    {"xs14_g88m952z121", "half-bakery", "B3/S23"},
    {"xs8_69ic", "mango", "B3/S23"},
    {"xs7_178c", "eater 1", "B3/S23"},
    {"xs8_25ak8", "long barge", "B3/S23"},
    {"xs6_39c", "aircraft carrier", "B3/S23"},
    {"xs14_69bqic", "paperclip", "B3/S23"},
    {"xs8_35ac", "long ship", "B3/S23"},
    {"xs9_31ego", "integral sign", "B3/S23"},
    {"xs8_3pm", "shillelagh", "B3/S23"},
    {"xs10_g8o652z01", "boat-tie", "B3/S23"},
    {"xs6_bd", "snake", "B3/S23"},
    {"xs14_g88b96z123", "big S", "B3/S23"},
    {"xs16_g88m996z1221", "bipond", "B3/S23"},
    {"xs9_178ko", "trans-boat with tail", "B3/S23"},
    {"xs9_178kc", "cis-boat with tail", "B3/S23"},
    {"xs11_g8o652z11", "boat tie ship", "B3/S23"},
    {"xs9_4aar", "hat", "B3/S23"},
    {"xs10_35ako", "very long ship", "B3/S23"},
    {"xs9_25ako", "very long boat", "B3/S23"},
    {"xs8_178k8", "tub with tail", "B3/S23"},
    {"xs12_raar", "table on table", "B3/S23"},
    {"xs18_rhe0ehr", "dead spark coil", "B3/S23"},
    {"xs8_312ko", "canoe", "B3/S23"},
    {"xs10_69ar", "loop", "B3/S23"},
    {"xs7_3lo", "long snake", "B3/S23"},
    {"xs10_32qr", "block on table", "B3/S23"},
    {"xp2_7", "blinker", "B3/S23"},
    {"xp2_7e", "toad", "B3/S23"},
    {"xp2_318c", "beacon", "B3/S23"},
    {"xp2_2a54", "clock", "B3/S23"},
    {"xp2_31ago", "bipole", "B3/S23"},
    {"xp2_g0k053z11", "quadpole", "B3/S23"},
    {"xp2_rhewehr", "spark coil", "B3/S23"},
    {"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar", "B3/S23"},
    {"xp4_37bkic", "mold", "B3/S23"},
    {"xp5_idiidiz01w1", "octagon 2", "B3/S23"},
    {"xp6_ccb7w66z066", "unix", "B3/S23"},
    {"xp8_gk2gb3z11", "figure eight", "B3/S23"},
    {"xp14_j9d0d9j", "tumbler", "B3/S23"},
    {"xp15_4r4z4r4", "pentadecathlon", "B3/S23"},
    {"xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle", "B3/S23"},
    {"xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle", "B3/S23"},
    {"xq4_153", "glider", "B3/S23"},
    {"xq4_6frc", "lightweight spaceship", "B3/S23"},
    {"xq4_27dee6", "middleweight spaceship", "B3/S23"},
    {"xq4_27deee6", "heavyweight spaceship", "B3/S23"},
    {"xq7_3nw17862z6952", "loafer", "B3/S23"},
    {"xq4_3443Z033", "Bays's 4555 glider", "4555"},
    {"xq4_361Z361", "Bays's 5766 glider", "5766"},
};

const struct named_object *named_objects(size_t *count) {
    *count = COUNT_OF(table);
    return table;
}

const char *object_name(const struct rule *rule, const char *code) {
    if (rule->dims < 2 || rule->neighbourhood != MOORE || rule->range != 1 || rule->dying_states) return NULL;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!strcmp(table[i].code, code)) return table[i].name;
    return NULL;
}
