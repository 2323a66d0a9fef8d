/* Services whose effect no other program shows by itself. */
#include <stdio.h>

#include "api/by_name.h"

SCENARIO(each_switch_reads_as_the_model_sets_it) {
    static const struct {
        weft_switch which;
        const char *element;
    } switches[] = {{WEFT_SWITCH_OBJECT_CLASS_RELEVANCE, "objectClassRelevanceAdvisory"},
                    {WEFT_SWITCH_INTERACTION_RELEVANCE, "interactionRelevanceAdvisory"},
                    {WEFT_SWITCH_ATTRIBUTE_RELEVANCE, "attributeRelevanceAdvisory"},
                    {WEFT_SWITCH_ATTRIBUTE_SCOPE, "attributeScopeAdvisory"},
                    {WEFT_SWITCH_CONVEY_REGIONS, "conveyRegionDesignatorSets"},
                    {WEFT_SWITCH_SERVICE_REPORTING, "serviceReporting"},
                    {WEFT_SWITCH_EXCEPTION_REPORTING, "exceptionReporting"},
                    {WEFT_SWITCH_SERVICE_REPORTS_TO_FILE, "sendServiceReportsToFile"},
                    {WEFT_SWITCH_AUTO_PROVIDE, "autoProvide"},
                    {WEFT_SWITCH_DELAY_SUBSCRIPTION_EVALUATION, "delaySubscriptionEvaluation"},
                    {WEFT_SWITCH_ADVISORIES_USE_KNOWN_CLASS, "advisoriesUseKnownClass"},
                    {WEFT_SWITCH_RELAXED_DDM, "allowRelaxedDDM"},
                    {WEFT_SWITCH_NON_REGULATED_GRANT, "nonRegulatedGrant"}};
    federate *a = federate_connect("a", (federate_options){0});
    for (size_t enabled = 0; enabled < COUNT_OF(switches); enabled++) {
        char model[256];
        (void)snprintf(model, sizeof model,
                       "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'>"
                       "<switches><%s isEnabled='true'/></switches></objectModel>",
                       switches[enabled].element);
        use_modules(scene_file("switch.xml", model), NULL);
        federate_join(a);
        for (size_t i = 0; i < COUNT_OF(switches); i++) {
            bool on;
            OK(weft_get_switch(a->rti, switches[i].which, &on));
            CHECK_THAT(on == (i == enabled), "%s is wrong with %s on", switches[i].element,
                       switches[enabled].element);
        }
        OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
        OK(weft_destroy_federation(a->rti, FEDERATION));
    }
}

SCENARIO(a_directed_interaction_is_an_event_of_its_own) {
    use_modules(MODULE("chart"), NULL);
    federate *a = join("a"), *b = join("b");
    weft_interaction_class hail = interaction_class(a, "Hail");
    publish(a, "Ship", "Position");
    subscribe(b, "Ship", "Position");
    weft_instance argo = register_named(a, "Ship", "Argo");
    EXPECT(b, "discover Argo as Ship");
    OK(weft_publish_directed(a->rti, object_class(a, "Ship"), &hail, 1));
    OK(weft_subscribe_directed(b->rti, object_class(b, "Ship"), &hail, 1, true));
    OK(weft_send_directed(a->rti, hail, argo, NULL, 0, NULL));
    const weft_event *event = EXPECT(b, "interaction Hail to Argo");
    CHECK(event->kind == WEFT_EVENT_DIRECTED_INTERACTION && event->message.sender.id == a->handle.id);
}

SCENARIO(a_federate_that_leaves_time_management_neither_holds_nor_waits) {
    federate *a = join("a"), *b = join("b");
    regulate(a, 1);
    constrain(b);
    advance(b, 5);
    EXPECT_QUIET(b);
    OK(weft_disable_regulation(a->rti));
    EXPECT(b, "grant 5");
    regulate(a, 1);
    OK(weft_disable_constrained(b->rti));
    advance(b, 50);
    EXPECT(b, "grant 50");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_switch_reads_as_the_model_sets_it),
        TEST(a_directed_interaction_is_an_event_of_its_own),
        TEST(a_federate_that_leaves_time_management_neither_holds_nor_waits),
    };
    return RUN_OVER("auto", tests);
}
