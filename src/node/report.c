/* Sending a report: as an interaction, or as a line in a file. */
#include "node/report.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os/descriptor.h"
#include "base/os/files.h"
#include "rti/mom.h"

static bool is_due(const weft_lrc *lrc, weft_status status) {
    return lrc->in.self && !lrc->in.resigning &&
           (weft_lrc_switch(lrc, WEFT_SWITCH_SERVICE_REPORTING) ||
            (status && weft_lrc_switch(lrc, WEFT_SWITCH_EXCEPTION_REPORTING)));
}

bool weft_report_begin(weft_report *report, weft_rti *rti, weft_service_name service, weft_status status) {
    if (!service.name || rti->fork_count != weft_fork_count) return false;
    weft_lock(rti);
    char *error_message = !rti->lost && is_due(&rti->lrc, status) ? strdup(weft_error_message()) : NULL;
    if (!error_message) {
        weft_unlock(rti);
        return false;
    }
    *report = (weft_report){rti, service, status, weft_lrc_switch(&rti->lrc, WEFT_SWITCH_SERVICE_REPORTING),
                            .error_message = error_message};
    return true;
}

/* ---- The file ---- */

static weft_status find_file(const weft_rti *rti, char path[PATH_MAX]) {
    const char *directory = *rti->settings.service_reports ? rti->settings.service_reports : ".";
    char federation[NAME_MAX + 1], federate[NAME_MAX + 1];
    weft_file_name_for(rti->lrc.in.replica->name, federation);
    weft_file_name_for(rti->lrc.in.self->name, federate);
    if (snprintf(path, PATH_MAX, "%s/%s/%s.log", directory, federation, federate) < PATH_MAX) return WEFT_OK;
    return weft_fail(WEFT_E_SYSTEM_ERROR, "the directory for service reports has too long a name");
}

/* One write for a line, so that the lines of several threads do not mix. */
static weft_status append(char *path, const char *line, size_t size) {
    enum { FLAGS = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK };
    int file = open(path, FLAGS, 0600);
    char *slash = strrchr(path, '/');
    if (file < 0 && slash) {
        *slash = 0;
        weft_status made = weft_make_directories(path);
        *slash = '/';
        WEFT_TRY(made);
        file = open(path, FLAGS, 0600);
    }
    bool written = file >= 0 && write(file, line, size) == (ssize_t)size;
    weft_status status =
        written ? WEFT_OK : weft_fail_errno(WEFT_E_SYSTEM_ERROR, "cannot write service reports to %s", path);
    weft_fd_close(&file);
    return status;
}

weft_status weft_report_make_file(const weft_rti *rti) {
    char path[PATH_MAX];
    WEFT_TRY(find_file(rti, path));
    return append(path, "", 0);
}

static void print_arguments(weft_report *report, const char *lead, weft_bytes arguments) {
    for (const char *text; weft_parts_take_text(&arguments, &text); lead = ", ")
        weft_report_print(report, "%s%s", lead, text);
}

static void print_line(weft_report *report, const weft_invocation *invocation) {
    weft_report_print(report, "%llu ", (unsigned long long)report->rti->lrc.in.mom.reports++);
    weft_print_service_group(report, &invocation->group);
    weft_report_print(report, " %s(", invocation->service);
    print_arguments(report, "", invocation->supplied);
    weft_report_print(report, ")");
    print_arguments(report, " -> ", invocation->returned);
    if (invocation->exception) {
        weft_report_print(report, " throws ");
        weft_report_print_escaped(report, invocation->exception, strlen(invocation->exception));
    }
    weft_report_print(report, "\n");
}

/* The call has had its effect, so a failure here can only go to the MOM. */
static void write_line(weft_report *report, const weft_invocation *invocation) {
    weft_rti *rti = report->rti;
    char path[PATH_MAX];
    print_line(report, invocation);
    weft_status status = report->out_of_memory ? weft_fail_memory() : find_file(rti, path);
    if (!status) {
        weft_step_out(rti);
        status = append(path, report->text.items, report->text.count);
        weft_step_in(rti);
    }
    if (status && is_due(&rti->lrc, status))
        weft_mom_report_failure(&rti->lrc, invocation->service, status, false);
}

void weft_report_end(weft_report *report) {
    weft_lrc *lrc = &report->rti->lrc;
    char *exception = NULL;
    if (report->status &&
        asprintf(&exception, "%s: %s", weft_status_name(report->status), report->error_message) < 0)
        exception = NULL;
    weft_invocation invocation = {report->service.name, report->service.group,
                                  weft_parts_bytes(&report->arguments[WEFT_SUPPLIED]),
                                  weft_parts_bytes(&report->arguments[WEFT_RETURNED]), exception};
    if (report->status && !exception) invocation.exception = weft_status_name(report->status);
    weft_lrc_report_invocation(lrc, &invocation);
    if (report->wants_arguments && weft_lrc_switch(lrc, WEFT_SWITCH_SERVICE_REPORTS_TO_FILE))
        write_line(report, &invocation);
    weft_leave(report->rti, WEFT_FLUSH_LAZILY, WEFT_OK);

    weft_error_set("%s", report->error_message);
    free(report->error_message);
    free(exception);
    weft_vec_free(&report->text);
    weft_parts_free(&report->arguments[WEFT_SUPPLIED]);
    weft_parts_free(&report->arguments[WEFT_RETURNED]);
}
