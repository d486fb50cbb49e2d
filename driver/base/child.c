// Forked children and their length-prefixed messages.
#include "child.h"

#include "core/error.h"
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// A signal that comes just before a wait is seen this much later.
enum {
    POLL_MILLISECONDS = 100,
    GRACE_POLLS = 10,
};

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupt;

static void note_interrupt(const int number)
{
    interrupt = number;
}

static void replace_handlers(void (*handler)(int))
{
    for (size_t i = 0; i < HX_COUNT(interrupts); i++) {
        if (signal(interrupts[i], handler) == SIG_IGN) { // as under nohup
            signal(interrupts[i], SIG_IGN);
        }
    }
}

void child_catch_interrupts(void)
{
    replace_handlers(note_interrupt);
}

void child_release_interrupts(void)
{
    replace_handlers(SIG_DFL);
    if (interrupt) {
        fflush(NULL);
        raise(interrupt);
    }
}

child child_start(void (*function)(int pipe, void *argument), void *argument)
{
    const pid_t parent = getpid();
    int ends[2];
    fflush(NULL);
    const pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        hx_skip("cannot start a process: %s", strerror(errno));
    }
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) {
            _exit(EXIT_FAILURE);
        }
        replace_handlers(SIG_DFL);
        error_forget_handlers();
        close(ends[0]);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        function(ends[1], argument);
        fflush(NULL);
        _exit(EXIT_SUCCESS); // a driver's exit handlers can hang after a device error
    }
    close(ends[1]);
    return (child){pid, ends[0]};
}

void child_send(const int pipe, const void *message, const size_t bytes)
{
    if (!host_write(pipe, &bytes, sizeof bytes) || !host_write(pipe, message, bytes)) {
        _exit(EXIT_FAILURE);
    }
}

// A scheduler signals each process of a job in turn. A child that was first has not crashed, so
// this process waits a moment for its own signal.
static child_event explain_end(const child *ended)
{
    siginfo_t end = {0};
    kill(ended->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)ended->pid, &end, WEXITED | WNOWAIT));
    bool from_outside = end.si_status == SIGKILL;
    for (size_t i = 0; i < HX_COUNT(interrupts); i++) {
        from_outside = from_outside || end.si_status == interrupts[i];
    }
    for (int i = 0; end.si_code == CLD_KILLED && from_outside && i < GRACE_POLLS && !interrupt;
         i++) {
        poll(NULL, 0, POLL_MILLISECONDS);
    }
    return interrupt ? CHILD_INTERRUPTED : CHILD_ENDED;
}

static child_event read_exactly(const child *from, const double deadline, void *data,
                                const size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        struct pollfd watch = {.fd = from->pipe, .events = POLLIN};
        const int ready = poll(&watch, 1, POLL_MILLISECONDS);
        if (interrupt) {
            return CHILD_INTERRUPTED;
        }
        if (ready > 0) {
            const ssize_t got = read(from->pipe, (char *)data + done, bytes - done);
            if (got <= 0) {
                return explain_end(from);
            }
            done += (size_t)got;
        } else if (host_seconds() > deadline) {
            return CHILD_SILENT;
        }
    }
    return CHILD_MESSAGE;
}

child_event child_receive(hx_arena *arena, const child *from, const double seconds, void **message,
                          size_t *bytes)
{
    const double deadline = host_seconds() + seconds;
    const child_event event = read_exactly(from, deadline, bytes, sizeof *bytes);
    if (event != CHILD_MESSAGE) {
        return event;
    }
    *message = hx_alloc(arena, *bytes, 1);
    return read_exactly(from, deadline, *message, *bytes);
}

// A child whose pipe has closed is already exiting, so the kill does not change how it ended.
const char *child_stop(hx_arena *arena, const child *running)
{
    int status = 0;
    kill(running->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(running->pid, &status, 0));
    close(running->pipe);
    if (WIFSIGNALED(status)) {
        return hx_format(arena, "died of signal %d (%s)%s", WTERMSIG(status),
                         strsignal(WTERMSIG(status)),
                         WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    }
    return hx_format(arena, "exited with status %d", WEXITSTATUS(status));
}
