// What a worker tells the supervisor: a kind and a list of text fields.
#ifndef DRIVER_MESSAGE_H
#define DRIVER_MESSAGE_H

#include "core/list.h"

typedef enum message_kind {
    MESSAGE_PREPARED, // the point's values, as `prepare` left them
    MESSAGE_SERIES,   // the series' name, then a row's cells
    MESSAGE_FACT,     // a key and a value for run.csv
    MESSAGE_ROW,      // row_field, then the metrics
    MESSAGE_BAD_ROW,  // the same, when the user's input is at fault
    MESSAGE_CHECKED,  // the status and detail of one check of the battery
    MESSAGE_NO_ROOM, // why an output could not be saved; this ends the run, and the job gets no row
    MESSAGE_GOODBYE, // the worker ends on purpose
} message_kind;

// Fields that a row lacks are empty, or left off its end.
enum row_field {
    ROW_STATUS,
    ROW_DETAIL,
    ROW_TIME,
    ROW_TIME_Q1,
    ROW_TIME_Q3,
    ROW_SAMPLE_COUNT,
    ROW_SETUP,
    ROW_RATE,
    ROW_SAMPLES, // separated by commas
    ROW_TIMED_AS,
    ROW_BATCH_RUNS,
    ROW_SINGLE,
    ROW_FLAGS,
    ROW_METRICS,
};

typedef struct message {
    message_kind kind;
    strings fields;
} message;

static inline bool row_is_timed(const strings *fields)
{
    return fields->count > ROW_TIME && fields->items[ROW_TIME][0] != '\0';
}

void message_send(int pipe, message_kind kind, const strings *fields);
// The fields point into `bytes`.
message message_decode(hx_arena *arena, const char *bytes, size_t count);

#endif
