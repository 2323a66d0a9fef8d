/* The MOM's reports of services and exceptions, as a manager hears them and as a file holds them. */
#include <fnmatch.h>
#include <stdio.h>

#include "api/by_name.h"
#include "support/manager.h"
#include "support/saving.h"

static federate *a, *manager;

/* ---- A report as the line "service(supplied) -> returned ! exception" ---- */

static uint32_t take_number(const unsigned char **at, size_t size) {
    uint32_t number = 0;
    while (size--) number = number << 8 | *(*at)++;
    return number;
}

static void take_text(const unsigned char **at, FILE *line) {
    for (uint32_t count = take_number(at, 4); count; count--) (void)fputc((int)take_number(at, 2), line);
}

static void take_texts(const unsigned char *start, const char *lead, FILE *line) {
    const unsigned char *at = start;
    for (uint32_t count = start ? take_number(&at, 4) : 0; count; count--, lead = ", ") {
        at += (at - start) % 4;
        (void)fputs(lead, line);
        take_text(&at, line);
    }
}

static const unsigned char *field(federate *self, const weft_event *event, const char *wanted) {
    for (size_t i = 0; i < event->interaction.count; i++) {
        const char *name;
        const weft_parameter_value *value = &event->interaction.values[i];
        OK(weft_parameter_name(self->rti, event->interaction.interaction_class, value->parameter, &name));
        if (strcmp(name, wanted) == 0) return value->data;
    }
    return NULL;
}

static uint32_t latest_serial;

static bool describe_report(federate *self, const weft_event *event) {
    if (event->kind != WEFT_EVENT_INTERACTION) return false;
    const unsigned char *service = field(self, event, "HLAservice"),
                        *exception = field(self, event, "HLAexception"),
                        *success = field(self, event, "HLAsuccessIndicator"),
                        *serial = field(self, event, "HLAserialNumber");
    CHECK(service && exception);
    record *entry = &self->records[self->recorded % MOST_RECORDS];
    *entry = (record){.event = *event};
    FILE *line = fmemopen(entry->line, LINE_BYTES - 1, "w");
    CHECK(line);
    if (!success) (void)fputs("exception in ", line);
    take_text(&service, line);
    (void)fputc('(', line);
    take_texts(field(self, event, "HLAsuppliedArguments"), "", line);
    (void)fputc(')', line);
    take_texts(field(self, event, "HLAreturnedArguments"), " -> ", line);
    if (!success || !take_number(&success, 4)) (void)fputs(" ! ", line);
    take_text(&exception, line);
    (void)fclose(line);
    if (serial) latest_serial = take_number(&serial, 4);
    self->recorded++;
    return true;
}

/* Describing an event calls services, which would be reported too. */
static bool note_kind(federate *self, const weft_event *event) {
    *(weft_event_kind *)self->options.context = event->kind;
    return true;
}

static weft_event_kind latest_kind;

static void join_manager_and_a(const char *reports, const char *settings) {
    manager = join_with("manager", (federate_options){.hook = describe_report});
    subscribe_reports(manager, reports);
    latest_kind = 0;
    a = join_with("a", (federate_options){settings, .hook = note_kind, .context = &latest_kind});
}

static void start_reporting(void) {
    OK(weft_set_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTING, true));
    EXPECT(manager, "setServiceReportingSwitch(which=service-reporting, on=true)");
}

SCENARIO(calls_and_callbacks_are_reported_while_the_switch_is_on) {
    join_manager_and_a("HLAreportServiceInvocation", NULL);
    attribute_list list = attributes(a, "Ship", "Position Cargo");
    start_reporting();
    uint32_t first_serial = latest_serial;
    weft_instance argo;
    OK(weft_publish_attributes(a->rti, object_class(a, "Ship"), list.items, list.count));
    OK(weft_reserve_name(a->rti, "Argo"));
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_NAMES_RESERVED);
    OK(weft_register_instance(a->rti, list.object_class, "Argo", &argo));
    OK(weft_update(a->rti, argo, &(weft_attribute_value){list.items[0], "north", 5}, 1, STAMP(3)));
    OK(weft_request_advance(a->rti, WEFT_ADVANCE_NEXT_MESSAGE, at(7)));
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_GRANT);
    REFUSED(weft_disable_constrained(a->rti), TIME_CONSTRAINED_IS_NOT_ENABLED);
    EXPECT(manager, "getObjectClassHandle(name=\"Ship\") -> object_class=HLAobjectRoot.Ship",
           "publishObjectClassAttributes(object_class=HLAobjectRoot.Ship, attributes=?Position, Cargo?)",
           "reserveObjectInstanceName(name=\"Argo\")",
           "objectInstanceNameReservationSucceeded(names=?\"Argo\"?)",
           "registerObjectInstance(object_class=HLAobjectRoot.Ship, name=\"Argo\") -> instance=Argo#*",
           "updateAttributeValues(instance=Argo#*, values=?Position: \"north\"?, time=3)",
           "nextMessageRequest(mode=next-message, time=7)", "timeAdvanceGrant(time=7)",
           "disableTimeConstrained() ! TimeConstrainedIsNotEnabled: federate \"a\": *");
    CHECK(latest_serial == first_serial + 9);
    OK(weft_set_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTING, false));
    OK(weft_delete_instance(a->rti, argo, NULL));
    EXPECT_QUIET(manager);
}

SCENARIO(a_resignation_is_the_last_report) {
    join_manager_and_a("HLAreportServiceInvocation", NULL);
    publish(a, "Ship", "Cargo");
    weft_instance ship;
    OK(weft_register_instance(a->rti, object_class(a, "Ship"), NULL, &ship));
    start_reporting();
    REFUSED(weft_disconnect(a->rti), FEDERATE_IS_EXECUTION_MEMBER);
    REFUSED(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION), FEDERATE_OWNS_ATTRIBUTES);
    OK(weft_resign(a->rti, WEFT_RESIGN_DELETE));
    EXPECT(manager, "disconnect() ! FederateIsExecutionMember: *",
           "resignFederationExecution(action=no-action) ! FederateOwnsAttributes: *",
           "resignFederationExecution(action=delete)");
    EXPECT_QUIET(manager);
}

SCENARIO(a_manager_turns_reports_on_and_picks_a_group) {
    join_manager_and_a("", NULL);
    uint64_t group;
    OK(weft_normalize_service_group(manager->rti, WEFT_GROUP_TIME, &group));
    weft_region region = region_along(manager, "HLAserviceGroup", group, group + 1);
    OK(weft_subscribe_interaction_in_regions(
        manager->rti, interaction_class(manager, "HLAreportServiceInvocation"), &region, 1, NULL));
    order(manager, a, "HLAsetServiceReporting", "HLAreportingState=1");
    bool on = false;
    REPEAT_UNTIL(on, OK(weft_get_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTING, &on)));
    publish_interaction(a, "Hail");
    OK(weft_enable_asynchronous_delivery(a->rti));
    EXPECT(manager, "enableAsynchronousDelivery()");
}

SCENARIO(exceptions_are_reported_and_the_message_survives) {
    join_manager_and_a("HLAreportServiceInvocation HLAreportException", NULL);
    OK(weft_set_switch(a->rti, WEFT_SWITCH_EXCEPTION_REPORTING, true));
    object_class(a, "Ship");
    REFUSED(weft_find_object_class(a->rti, "Raft", &(weft_object_class){0}), NAME_NOT_FOUND, "Raft");
    EXPECT(manager, "exception in getObjectClassHandle() ! NameNotFound: *Raft*");

    /* Naming the instance for the report fails too, with another message. */
    start_reporting();
    REFUSED(weft_update(a->rti, (weft_instance){77}, NULL, 3, NULL), OBJECT_INSTANCE_NOT_KNOWN,
            "federate \"a\"");
    EXPECT(manager, "exception in updateAttributeValues() ! ObjectInstanceNotKnown: *",
           "updateAttributeValues(instance=#77, values=??... (3 items)) ! ObjectInstanceNotKnown: *");
}

SCENARIO(a_save_and_a_restore_are_reported) {
    join_manager_and_a("HLAreportServiceInvocation", NULL);
    start_reporting();
    OK(weft_request_save(manager->rti, "noon", NOW));
    EXPECT(manager, "save noon");
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_SAVE_INITIATED);
    for (federate *const *each = ALL(a, manager); *each; each++) {
        OK(weft_begin_save((*each)->rti));
        OK(weft_complete_save((*each)->rti, true));
    }
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_SAVED);
    EXPECT(manager, "saved noon", "initiateFederateSave(label=\"noon\")", "federateSaveBegun()",
           "federateSaveComplete(successfully=true)", "federationSaved(label=\"noon\")");

    OK(weft_request_restore(manager->rti, "noon"));
    EXPECT(manager, "restore accepted noon", "restore begun noon", "restore noon as manager");
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_RESTORE_INITIATED);
    OK(weft_complete_restore(a->rti, true));
    OK(weft_complete_restore(manager->rti, true));
    POLL_UNTIL(a, latest_kind == WEFT_EVENT_RESTORED);
    /* Reports that waited during the save are part of it, but that of its last call races with the saving. */
    EXPECT(manager, "restored noon", "initiateFederateSave(*", "federateSaveBegun()");
    POLL_UNTIL(manager, strcmp(manager->records[(manager->recorded - 1) % MOST_RECORDS].line,
                               "federationRestored(label=\"noon\")") == 0);
}

static bool count_event(federate *self, const weft_event *event) {
    *(atomic_int *)self->options.context += event->kind == WEFT_EVENT_INTERACTION;
    return true;
}

SCENARIO(reports_do_not_breed_reports) {
    static atomic_int heard;
    federate_options options = {.immediate = true, .hook = count_event, .context = &heard};
    federate *const *both = ALL(join_with("a", options), join_with("b", options));
    for (size_t i = 0; i < 2; i++) subscribe_interaction(both[i], "HLAmanager");
    for (size_t i = 0; i < 2; i++) OK(weft_set_switch(both[i]->rti, WEFT_SWITCH_SERVICE_REPORTING, true));
    AWAIT(heard >= 2);
    sleep_s(0.1);
    CHECK(heard == 2);
}

static const char *reports_in(const char *directory) {
    static char settings[128];
    (void)snprintf(settings, sizeof settings, "service_reports=%s", directory);
    return settings;
}

static void check_file(const char *pattern) {
    char path[128];
    (void)snprintf(path, sizeof path, "%s/" FEDERATION "/a.log", scene.directory);
    CHECK_THAT(fnmatch(pattern, file_text(path), FNM_NOESCAPE) == 0, "the file holds:\n%s", file_text(path));
}

SCENARIO(service_reports_go_to_a_file_instead) {
    join_manager_and_a("HLAreportServiceInvocation", reports_in(scene.directory));
    OK(weft_set_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTS_TO_FILE, true));
    OK(weft_set_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTING, true));
    REFUSED(weft_find_dimension(a->rti, "\"\n\x1b\xc2\x9b\xff\xc3\xa9", &(weft_dimension){0}),
            NAME_NOT_FOUND);
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    check_file("0 support setServiceReportingSwitch(which=service-reporting, on=true)\n"
               "1 support getDimensionHandle(name=\"\\\"\\x0a\\x1b\\xc2\\x9b\\xff\xc3\xa9\") throws "
               "NameNotFound: *\\x0a\\x1b*\n"
               "2 federation resignFederationExecution(action=no-action)\n");
    EXPECT_QUIET(manager);
}

SCENARIO(a_model_can_have_a_federate_reported_from_its_join) {
    USE_HARBOUR_WITH(ENABLED("serviceReporting") ENABLED("sendServiceReportsToFile"));
    join_with("a", (federate_options){reports_in(scene.directory)});
    check_file("0 federation joinFederationExecution(federation=\"Harbour\", name=\"a\") -> self=a\n");
}

SCENARIO(a_file_that_cannot_be_made_is_refused) {
    a = join_with("a", (federate_options){reports_in(scene_file("plain", ""))});
    REFUSED(weft_set_switch(a->rti, WEFT_SWITCH_SERVICE_REPORTS_TO_FILE, true), SYSTEM_ERROR, "plain");
}

int main(void) {
    const struct CMUnitTest everywhere[] = {
        TEST(calls_and_callbacks_are_reported_while_the_switch_is_on),
        TEST(a_resignation_is_the_last_report),
    };
    const struct CMUnitTest rest[] = {
        TEST(a_manager_turns_reports_on_and_picks_a_group),
        TEST(exceptions_are_reported_and_the_message_survives),
        TEST(a_save_and_a_restore_are_reported),
        TEST(reports_do_not_breed_reports),
        TEST(service_reports_go_to_a_file_instead),
        TEST(a_model_can_have_a_federate_reported_from_its_join),
        TEST(a_file_that_cannot_be_made_is_refused),
    };
    return RUN_OVER_EVERY_LINK(everywhere) + RUN_OVER("auto", rest);
}
