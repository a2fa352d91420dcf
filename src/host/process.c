/* The terminal, the environment and signals on POSIX. */
#include "cli/host.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

bool uk_host_is_terminal(int file) { return isatty(file) == 1; }

const char *uk_host_variable(const char *name) { return getenv(name); }

double uk_host_now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void uk_host_sleep_ms(uint32_t duration) {
  nanosleep(&(struct timespec){.tv_sec = duration / 1000, .tv_nsec = (long)(duration % 1000) * 1000000}, NULL);
}

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum { STOP_SIGNAL_COUNT = sizeof stop_signals / sizeof *stop_signals };

void uk_host_hold_interrupts(bool hold) {
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
    /* An ignored signal, as under nohup, would become pending if it were blocked. */
    struct sigaction action;
    sigaction(stop_signals[i], NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, stop_signals[i]);
  }
  pthread_sigmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

bool uk_host_is_interrupted(void) {
  sigset_t pending;
  sigpending(&pending);
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++)
    if (sigismember(&pending, stop_signals[i])) return true;
  return false;
}
