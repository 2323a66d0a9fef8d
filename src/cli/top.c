/* weft top: the federations of a coordinator, live. */
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/os/descriptor.h"
#include "cli/commands.h"
#include "cli/inspect_command.h"
#include "cli/top.h"

#define FIRST_INTERVAL_NS (250 * WEFT_MILLISECOND)
#define RESIZE_CHECK_NS (100 * WEFT_MILLISECOND)

static const char help[] =
    "Usage: weft top [FEDERATION] [OPTION]...\n"
    "\n"
    "Shows each federate's time, rates and queues, without joining. On a terminal it refreshes until q or\n"
    "Ctrl-C, and leaves out the columns that do not fit.\n"
    "\n"
    "  --once             print one table and end; the default if the output is not a terminal\n"
    "  --json             print a line of JSON instead\n"
    "  --interval SECONDS between refreshes (1); without --once, also goes on printing to a file or "
    "pipe\n" WEFT_SETTINGS_HELP "\n"
    "ROLE is R for regulating and C for constrained. UPD and INT are updates and interactions per second,\n"
    "sent (>) and received (<). The queues are messages/bytes, in receive order and in time-stamp order.\n"
    "\n"
    "Example:\n"
    "  weft top Meadow --interval 0.5\n";

typedef struct {
    bool once, json;
    double interval_s; /* zero if not given */
    const char *federation;
    weft_top *top;
} top_command;

static weft_status take_option(void *context, int letter, const char *value) {
    top_command *self = context;
    self->once |= letter == '1';
    self->json |= letter == 'j';
    return letter == 'i' ? weft_parse_positive("--interval", value, &self->interval_s) : WEFT_OK;
}

static weft_status look(const top_command *self, json_t **report) {
    json_decref(*report);
    *report = NULL;
    WEFT_TRY(weft_top_look(self->top, report));
    if (!self->federation || json_array_size(json_object_get(*report, "federations"))) return WEFT_OK;
    return weft_fail(WEFT_E_FEDERATION_EXECUTION_DOES_NOT_EXIST, "there is no federation \"%s\"",
                     self->federation);
}

static weft_page measure_page(void) {
    struct winsize size;
    bool known = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col && size.ws_row;
    return known ? (weft_page){size.ws_col, size.ws_row} : (weft_page){SIZE_MAX, SIZE_MAX};
}

/* ---- The screen. Signal handlers call these, as a look may be waiting for a coordinator that is paused.
 * ---- */

static struct termios usual_modes;
static bool has_keyboard;

static void send_to_screen(const char *codes) {
    if (write(STDOUT_FILENO, codes, strlen(codes)) < 0) return; /* the terminal has gone */
}

static void enter_screen(void) {
    struct termios modes = usual_modes;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    if (has_keyboard) tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    send_to_screen("\033[?1049h\033[?25l");
}

static void leave_screen(void) {
    send_to_screen("\033[m\033[?25h\033[?1049l");
    if (has_keyboard) tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_modes);
}

static void on_signal(int number) {
    int error = errno;
    leave_screen();
    if (number != SIGTSTP) _exit(WEFT_EXIT_OK);
    raise(SIGSTOP);
    enter_screen();
    errno = error;
}

/* With no report, the trouble. */
static void draw_screen(const json_t *report, const char *trouble, weft_page page) {
    page.is_live = true;
    fputs("\033[H", stdout);
    if (trouble)
        weft_top_draw_line(&page, trouble);
    else
        weft_top_draw(report, page);
    fputs("\033[J", stdout);
    fflush(stdout);
}

/* False once the user has had enough. */
static bool show_for(const json_t *report, const char *trouble, int64_t span_ns) {
    weft_page drawn = {0};
    int keyboard = has_keyboard ? STDIN_FILENO : -1;
    for (int64_t due_ns = weft_now_ns() + span_ns, left_ns = span_ns; left_ns > 0;
         left_ns = due_ns - weft_now_ns()) {
        weft_page page = measure_page();
        page.columns--; /* clearing from the last column would take its letter */
        if (page.columns != drawn.columns || page.rows != drawn.rows) draw_screen(report, trouble, page);
        drawn = page;
        char key;
        if (weft_await_readable(&keyboard, 1, WEFT_MIN(left_ns, RESIZE_CHECK_NS)) &&
            (read(keyboard, &key, 1) != 1 || key == 'q' || key == 'Q'))
            return false;
    }
    return true;
}

/* Once it runs, it outlasts federations and coordinators. */
static void run_screen(const top_command *self, json_t **report) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
    static char buffer[1 << 16]; /* so that a screen goes in one write, and does not flicker */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    has_keyboard = tcgetattr(STDIN_FILENO, &usual_modes) == 0;
    for (size_t i = 0; i < WEFT_COUNT_OF(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    enter_screen();
    int64_t interval_ns = self->interval_s > 0 ? weft_seconds_to_ns(self->interval_s) + 1 : WEFT_SECOND;
    const char *trouble = NULL;
    for (int64_t span_ns = WEFT_MIN(interval_ns, FIRST_INTERVAL_NS); show_for(*report, trouble, span_ns);
         span_ns = interval_ns)
        trouble = look(self, report) ? weft_error_message() : NULL;
    leave_screen();
}

static weft_status print_reports(const top_command *self, json_t **report) {
    for (;;) {
        weft_await_readable(NULL, 0,
                            self->interval_s > 0 ? weft_seconds_to_ns(self->interval_s) : FIRST_INTERVAL_NS);
        WEFT_TRY(look(self, report));
        if (!self->json) weft_top_draw(*report, (weft_page){measure_page().columns, SIZE_MAX});
        WEFT_TRY(self->json ? weft_json_print(*report) : weft_flush_output());
        if (self->once || self->interval_s <= 0) return WEFT_OK;
        if (!self->json) putchar('\n');
    }
}

static weft_status run(top_command *self, const char *settings, json_t **report) {
    self->top = weft_top_new(settings, self->federation);
    if (!self->top) return weft_fail_memory();
    WEFT_TRY(look(self, report));
    const char *terminal = getenv("TERM");
    if (self->once || self->json || !isatty(STDOUT_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return print_reports(self, report);
    run_screen(self, report);
    return WEFT_OK;
}

int weft_command_top(int argc, char **argv) {
    static const struct option known[] = {
        {"help", no_argument, NULL, 'h'}, {"settings", required_argument, NULL, 'S'},
        {"once", no_argument, NULL, '1'}, {"interval", required_argument, NULL, 'i'},
        {"json", no_argument, NULL, 'j'}, {0}};
    top_command self = {0};
    weft_record_command command = {
        "top", help, "h", known, take_option, &self, 0, 1, "at most one federation"};
    int exit_status;
    if (!weft_record_command_parse(&command, argc, argv, &exit_status)) return exit_status;
    self.federation = command.operands[0];
    json_t *report = NULL;
    weft_status status = weft_inspect_prepare(&command);
    if (!status) status = run(&self, command.composed_settings, &report);
    json_decref(report);
    weft_top_free(self.top);
    return weft_record_command_finish(&command, status);
}
