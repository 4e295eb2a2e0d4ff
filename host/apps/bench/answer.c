/* What a bench found, in sentences. */
#include "apps/bench/bench.h"

#include <math.h>
#include <string.h>

struct sentence {
    const struct bench *bench;
    size_t workload;
    struct label label;
    bool is_noisy; /* some time that it quotes */
};

static const struct result *result_for(const struct sentence *sentence, const struct candidate *candidate) {
    return result_of(sentence->bench, sentence->workload, (size_t)(candidate - sentence->bench->candidates));
}

/* Among the OpenCL engines or the native ones. Null if none finished. */
static const struct candidate *fastest(const struct sentence *sentence, bool on_device) {
    const struct bench *bench = sentence->bench;
    const struct candidate *best = NULL;
    for (const struct candidate *next = bench->candidates; next < bench->candidates + bench->candidate_count; next++) {
        const struct result *result = result_for(sentence, next);
        if ((next->device != NULL) != on_device || result->status != FINISHED) continue;
        if (!best || result->median < result_for(sentence, best)->median) best = next;
    }
    return best;
}

/* cpu-hash, if it is known to be either faster or slower than a candidate that finished. */
static const struct candidate *comparable_hash(const struct sentence *sentence, const struct candidate *candidate) {
    const struct bench *bench = sentence->bench;
    if (speed_up_of(bench, sentence->workload, (size_t)(candidate - bench->candidates), OVER_HASH).factor <= 0)
        return NULL;
    const struct candidate *hash = bench->candidates;
    while (strcmp(hash->engine, "cpu-hash") != 0) hash++;
    return hash;
}

/* Adds "ran 2.6 times as fast as" or its opposite. Only the second candidate may have been stopped. */
static void add_comparison(struct sentence *sentence, const struct candidate *first, const struct candidate *second) {
    const struct result *own = result_for(sentence, first), *other = result_for(sentence, second);
    bool was_stopped = other->status == TOO_SLOW;
    double ratio = (was_stopped ? other->slower_than : other->median) / own->median, factor = fmax(ratio, 1 / ratio);
    int decimals = factor < 9.95;
    sentence->is_noisy |= is_noisy(own) || is_noisy(other);
    if (was_stopped)
        label_add(&sentence->label, "ran at least %.*f times as fast as", decimals,
                  decimals ? floor(10 * ratio) / 10 : floor(ratio));
    else if (factor < 1.05)
        label_add(&sentence->label, "ran about as fast as");
    else
        label_add(&sentence->label, ratio > 1 ? "ran %.*f times as fast as" : "took %.*f times as long as", decimals,
                  factor);
}

static void add_time(struct sentence *sentence, const struct candidate *candidate) {
    sentence->is_noisy |= is_noisy(result_for(sentence, candidate));
    label_add(&sentence->label, "took %s", label_of_duration(result_for(sentence, candidate)->median).text);
}

/* cpu-hash is the yardstick, as the classic way to run a sparse world. It is seldom the fastest native engine, so the
 * sentence goes on to name the one that is. */
static void describe_opencl(struct sentence *sentence, const struct candidate *opencl, const struct candidate *native) {
    struct label *label = &sentence->label;
    const struct candidate *hash = comparable_hash(sentence, opencl), *yardstick = hash ? hash : native;
    label_add(label, "OpenCL (%s) ",
              sentence->bench->platform.device_count > 1 ? candidate_label(opencl).text : opencl->engine);
    if (!yardstick) {
        add_time(sentence, opencl);
        label_add(label, ", with no CPU engine's time to compare");
        return;
    }
    add_comparison(sentence, opencl, yardstick);
    label_add(label, " the CPU engine (%s)", yardstick->engine);
    if (!native || native == yardstick) return;
    double seconds = result_for(sentence, opencl)->median;
    bool beats_hash =
        result_for(sentence, yardstick)->status == TOO_SLOW || seconds < result_for(sentence, yardstick)->median;
    label_add(label, beats_hash && seconds > result_for(sentence, native)->median ? ", but " : ", and ");
    add_comparison(sentence, opencl, native);
    label_add(label, " the fastest CPU engine (%s)", native->engine);
}

static void describe_native(struct sentence *sentence, const struct candidate *native) {
    const struct candidate *hash = comparable_hash(sentence, native);
    label_add(&sentence->label, "No OpenCL engine %s; the fastest CPU engine (%s) ",
              sentence->bench->platform.device_count ? "finished" : "ran", native->engine);
    if (!hash || hash == native) {
        add_time(sentence, native);
        return;
    }
    add_comparison(sentence, native, hash);
    label_add(&sentence->label, " %s", hash->engine);
}

static bool has_disagreement(const struct bench *bench, size_t workload) {
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++)
        if (result_of(bench, workload, candidate)->status == DISAGREED) return true;
    return false;
}

struct label workload_answer(const struct bench *bench, size_t workload) {
    struct sentence sentence = {.bench = bench, .workload = workload};
    const struct candidate *opencl = fastest(&sentence, true), *native = fastest(&sentence, false);
    if (has_disagreement(bench, workload)) return (struct label){"An engine gave a wrong result, so no time counts."};
    if (!opencl && !native) return (struct label){"No engine finished."};
    if (opencl)
        describe_opencl(&sentence, opencl, native);
    else
        describe_native(&sentence, native);
    label_add(&sentence.label, sentence.is_noisy ? "; the times were noisy." : ".");
    return sentence.label;
}

const char *hardware_remark(const struct platform *platform) {
    if (!platform->was_searched) return NULL;
    if (!platform->device_count) return "No GPU was found, nor any other OpenCL device; see ndlife devices.";
    bool has_only_cpus = true;
    for (size_t i = 0; i < platform->device_count; i++) has_only_cpus &= !strcmp(platform->devices[i].info.type, "cpu");
    if (!has_only_cpus) return platform->has_gpu ? NULL : "No GPU was found.";
    return platform->has_gpu ? "A GPU was found but not chosen: OpenCL ran on the CPU, as the native engines do."
                             : "No GPU was found: OpenCL ran on the CPU, as the native engines do.";
}
