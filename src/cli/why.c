/* weft why: who holds a federation up, or why nothing arrives. */
#include "cli/why.h"

#include "base/error.h"
#include "cli/commands.h"
#include "cli/inspect_command.h"

static const char help[] =
    "Usage: weft why [FEDERATION] [OPTION]...\n"
    "\n"
    "Names the federate that holds up each grant, synchronization point, save, restore and send, without\n"
    "joining. Given a sender, a receiver and a class, it says why nothing arrives.\n"
    "\n"
    "  --from SENDER      a federate's name\n"
    "  --to RECEIVER      another's\n"
    "  --class CLASS      an object class or an interaction class\n"
    "  --json             print a line of JSON instead of sentences\n" WEFT_SETTINGS_HELP "\n"
    "Examples:\n"
    "  weft why\n"
    "  weft why Meadow --from tower --to radar --class Aircraft\n";

typedef struct {
    weft_question question;
    bool json;
} why_command;

static weft_status take_option(void *context, int letter, const char *value) {
    why_command *self = context;
    if (letter == 'f') self->question.sender = value;
    if (letter == 't') self->question.receiver = value;
    if (letter == 'C') self->question.class_name = value;
    self->json |= letter == 'j';
    return WEFT_OK;
}

static weft_status print_sentences(const json_t *findings) {
    if (!json_array_size(findings)) puts("There are no federations.");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        weft_put_text(stdout, json_string_value(json_object_get(finding, "federation")), SIZE_MAX);
        fputs(": ", stdout);
        weft_put_text(stdout, json_string_value(json_object_get(finding, "text")), SIZE_MAX);
        putchar('\n');
    }
    return weft_flush_output();
}

static weft_status answer(const why_command *self) {
    json_t *report = json_pack("{s:[]}", "findings"), *findings = json_object_get(report, "findings");
    weft_status status = report ? weft_why(&self->question, findings) : weft_fail_memory();
    if (!status) status = self->json ? weft_json_print(report) : print_sentences(findings);
    json_decref(report);
    return status;
}

int weft_command_why(int argc, char **argv) {
    static const struct option known[] = {{"help", no_argument, NULL, 'h'},
                                          {"settings", required_argument, NULL, 'S'},
                                          {"from", required_argument, NULL, 'f'},
                                          {"to", required_argument, NULL, 't'},
                                          {"class", required_argument, NULL, 'C'},
                                          {"json", no_argument, NULL, 'j'},
                                          {0}};
    why_command self = {0};
    weft_question *question = &self.question;
    weft_record_command command = {
        "why", help, "h", known, take_option, &self, 0, 1, "at most one federation"};
    int exit_status;
    if (!weft_record_command_parse(&command, argc, argv, &exit_status)) return exit_status;
    if (!question->sender != !question->receiver || !question->sender != !question->class_name) {
        weft_record_command_finish(
            &command, weft_fail(WEFT_E_INVALID_ARGUMENT, "--from, --to and --class go together"));
        return WEFT_EXIT_USAGE;
    }
    weft_status status = weft_inspect_prepare(&command);
    question->federation = command.operands[0];
    question->settings = command.composed_settings;
    return weft_record_command_finish(&command, status ? status : answer(&self));
}
