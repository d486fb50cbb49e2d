// Progress on stderr.
#include "progress.h"

#include "driver/base/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

progress progress_start(const size_t done, const size_t total)
{
    const char *kind = getenv("TERM");
    const bool terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (progress){terminal, done, total, .started = host_seconds()};
}

void progress_show(const progress *state, const char *activity)
{
    if (!state->terminal) {
        return;
    }
    struct winsize size = {0};
    const int width =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    char line[512];
    snprintf(line, sizeof line, "[%zu/%zu %.0fs] %s", state->done + 1, state->total,
             host_seconds() - state->started, activity);
    fprintf(stderr, "\r%.*s\033[K", width - 1, line); // a line that wrapped could not be redrawn
}

void progress_advance(progress *state)
{
    state->done++;
}

void progress_log(const progress *state, const char *outcome)
{
    if (!state->terminal) {
        fprintf(stderr, "[%zu/%zu %.1fs] %s\n", state->done, state->total,
                host_seconds() - state->started, outcome);
    }
}

void progress_clear(const progress *state)
{
    if (state->terminal) {
        fputs("\r\033[K", stderr);
    }
}
