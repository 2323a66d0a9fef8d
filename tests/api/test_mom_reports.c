/* The MOM's requests and reports. */
#include <string.h>

#include "support/manager.h"

SCENARIO(publications_are_reported) {
    federate *m = join_manager("m"), *a = join("a");
    subscribe_reports(m, "HLAreportObjectClassPublication HLAreportInteractionPublication");
    order(m, m, "HLArequestPublications", "");
    EXPECT(m, "HLAreportObjectClassPublication HLAfederate=m HLAnumberOfClasses=0",
           "HLAreportInteractionPublication HLAfederate=m HLAinteractionClassList=HLArequestPublications");
    publish(a, "Ship", "Position Cargo");
    publish(a, "Tanker", "Oil");
    publish_interaction(a, "Hail");
    publish_interaction(a, "Gossip");
    order(m, a, "HLArequestPublications", "");
    EXPECT(m,
           "*Publication HLAfederate=a HLAnumberOfClasses=2 HLAobjectClass=Ship "
           "HLAattributeList=*Position,Cargo",
           "*Publication HLAfederate=a HLAnumberOfClasses=2 HLAobjectClass=Tanker HLAattributeList=*Oil",
           "HLAreportInteractionPublication HLAfederate=a HLAinteractionClassList=Hail,Gossip");
}

SCENARIO(subscriptions_are_reported_for_each_way_of_subscribing) {
    federate *m = join_manager("m"), *a = join("a");
    subscribe_reports(m, "HLAreportObjectClassSubscription HLAreportInteractionSubscription");
    order(m, a, "HLArequestSubscriptions", "");
    EXPECT(m, "HLAreportObjectClassSubscription HLAfederate=a HLAnumberOfClasses=0",
           "HLAreportInteractionSubscription HLAfederate=a HLAinteractionClassList=");
    attribute_list wake = attributes(a, "Ship", "Wake");
    OK(weft_subscribe_attributes(a->rti, wake.object_class, wake.items, 1,
                                 &(weft_subscribe_options){true, "Slow"}));
    OK(weft_subscribe_interaction(a->rti, interaction_class(a, "Gossip"), &(weft_subscribe_options){true}));
    subscribe(a, "Ship", "Position Cargo");
    subscribe_interaction(a, "Hail");
    order(m, a, "HLArequestSubscriptions", "");
    EXPECT(
        m,
        "* HLAnumberOfClasses=2 HLAobjectClass=Ship HLAactive=1 HLAmaxUpdateRate=HLAdefault "
        "HLAattributeList=Position,Cargo",
        "* HLAnumberOfClasses=2 HLAobjectClass=Ship HLAactive=0 HLAmaxUpdateRate=Slow HLAattributeList=Wake",
        "HLAreportInteractionSubscription HLAfederate=a HLAinteractionClassList=Hail:1,Gossip:0");
}

SCENARIO(counts_are_reported_by_class_and_transportation) {
    federate *m = join_manager("m"), *a = join("a"), *b = join("b");
    subscribe_reports(m,
                      "HLAreportObjectInstancesThatCanBeDeleted HLAreportObjectInstancesUpdated "
                      "HLAreportObjectInstancesReflected HLAreportUpdatesSent HLAreportReflectionsReceived "
                      "HLAreportInteractionsSent HLAreportInteractionsReceived");
    publish(a, "Ship", "Cargo Wake");
    publish(a, "Tanker", "Cargo");
    subscribe(b, "Ship", "Cargo Wake");
    subscribe(b, "Tanker", "Cargo");
    publish_interaction(a, "Hail");
    publish_interaction(a, "Gossip");
    subscribe_interaction(b, "Hail");
    weft_instance ark = register_named(a, "Ship", "ark"), oiler = register_named(a, "Tanker", "oiler");
    register_named(a, "Ship", "idle");
    for (int i = 0; i < 3; i++) OK(update(a, i ? ark : oiler, "Cargo=fish", NULL));
    OK(update(a, ark, "Wake=foam", NULL));
    OK(interact(a, "Gossip", "", NULL));
    OK(interact(a, "Hail", "", NULL));
    for (int i = 0; i < 8; i++) EXPECT(b, "*");

    order(m, a, "HLArequestObjectInstancesThatCanBeDeleted", "");
    EXPECT(m,
           "HLAreportObjectInstancesThatCanBeDeleted HLAfederate=a HLAobjectInstanceCounts=Ship:2,Tanker:1");
    order(m, a, "HLArequestObjectInstancesUpdated", "");
    EXPECT(m, "HLAreportObjectInstancesUpdated HLAfederate=a HLAobjectInstanceCounts=Ship:1,Tanker:1");
    order(m, b, "HLArequestObjectInstancesReflected", "");
    EXPECT(m, "HLAreportObjectInstancesReflected HLAfederate=b HLAobjectInstanceCounts=Ship:1,Tanker:1");
    order(m, a, "HLArequestUpdatesSent", "");
    EXPECT(m,
           "HLAreportUpdatesSent HLAfederate=a HLAtransportation=HLAreliable HLAupdateCounts=Ship:2,Tanker:1",
           "HLAreportUpdatesSent HLAfederate=a HLAtransportation=HLAbestEffort HLAupdateCounts=Ship:1");
    order(m, b, "HLArequestReflectionsReceived", "");
    EXPECT(m, "HLAreportReflectionsReceived HLAfederate=b *=HLAreliable HLAreflectCounts=Ship:2,Tanker:1",
           "HLAreportReflectionsReceived HLAfederate=b *=HLAbestEffort HLAreflectCounts=Ship:1");
    order(m, a, "HLArequestInteractionsSent", "");
    EXPECT(m, "HLAreportInteractionsSent HLAfederate=a *=HLAreliable HLAinteractionCounts=Hail:1",
           "HLAreportInteractionsSent HLAfederate=a *=HLAbestEffort HLAinteractionCounts=Gossip:1");
    order(m, b, "HLArequestInteractionsReceived", "");
    EXPECT(m, "HLAreportInteractionsReceived HLAfederate=b *=HLAreliable HLAinteractionCounts=Hail:1",
           "HLAreportInteractionsReceived HLAfederate=b *=HLAbestEffort HLAinteractionCounts=");
}

SCENARIO(an_instance_is_reported_as_each_federate_knows_it) {
    federate *m = join_manager("m"), *a = join("a"), *b = join("b");
    subscribe_reports(m, "HLAreportObjectInstanceInformation");
    publish(a, "Tanker", "Cargo Oil");
    subscribe(m, "Ship", "Cargo");
    register_named(a, "Tanker", "oiler");
    EXPECT(m, "discover oiler as Ship");
    order(m, a, "HLArequestObjectInstanceInformation", "HLAobjectInstance=oiler");
    EXPECT(m,
           "* HLAfederate=a HLAobjectInstance=oiler HLAownedInstanceAttributeList=HLAprivilegeToDeleteObject,"
           "Cargo,Oil HLAregisteredClass=Tanker HLAknownClass=Tanker");
    order(m, m, "HLArequestObjectInstanceInformation", "HLAobjectInstance=oiler");
    EXPECT(m,
           "* HLAfederate=m * HLAownedInstanceAttributeList= HLAregisteredClass=Tanker HLAknownClass=Ship");
    order(m, b, "HLArequestObjectInstanceInformation", "HLAobjectInstance=oiler");
    EXPECT(m, "* HLAfederate=b HLAobjectInstance=oiler HLAownedInstanceAttributeList=");
}

SCENARIO(each_module_is_reported_with_its_own_content) {
    federate *m = join_manager("m"), *a = federate_connect("a", (federate_options){0});
    const char *latin =
        scene_file("latin.xml", "<?xml version='1.0' encoding='ISO-8859-1'?>\n"
                                "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'>"
                                "<objects><objectClass><name>HLAobjectRoot</name><objectClass>"
                                "<name>F\xE4hre</name></objectClass></objectClass></objects>"
                                "</objectModel>");
    OK(weft_join(a->rti, FEDERATION,
                 &(weft_join_options){"a", .modules = (const char *[]){MODULE("ferries"), latin, NULL}},
                 &a->handle));
    subscribe_reports(m,
                      "HLAfederate.HLAreport.HLAreportFOMmoduleData HLAreportMIMdata HLAreportMOMexception "
                      "HLAfederation.HLAreport.HLAreportFOMmoduleData");
    order(m, NULL, "HLAfederation.HLArequest.HLArequestFOMmoduleData", "HLAFOMmoduleIndicator=0");
    EXPECT(m, "HLAreportFOMmoduleData HLAFOMmoduleIndicator=0 HLAFOMmoduleData=*");
    CHECK(strstr(last_mom_text(), "<name>Buoy</name>") && !strstr(last_mom_text(), "Ferry"));
    order(m, a, "HLAfederate.HLArequest.HLArequestFOMmoduleData", "HLAFOMmoduleIndicator=0");
    EXPECT(m, "HLAreportFOMmoduleData HLAfederate=a HLAFOMmoduleIndicator=0 HLAFOMmoduleData=*");
    CHECK(strstr(last_mom_text(), "<name>Ferry</name>") && !strstr(last_mom_text(), "Buoy"));
    order(m, a, "HLAfederate.HLArequest.HLArequestFOMmoduleData", "HLAFOMmoduleIndicator=1");
    EXPECT(m, "HLAreportFOMmoduleData HLAfederate=a HLAFOMmoduleIndicator=1 HLAFOMmoduleData=*");
    CHECK(strstr(last_mom_text(), "<name>F?hre</name>") && !strstr(last_mom_text(), "HLAmanager"));
    order(m, a, "HLAfederate.HLArequest.HLArequestFOMmoduleData", "HLAFOMmoduleIndicator=2");
    EXPECT(m, "HLAreportMOMexception HLAfederate=a *there is no module 2* HLAparameterError=1");
    order(m, NULL, "HLArequestMIMdata", "");
    EXPECT(m, "HLAreportMIMdata HLAMIMdata=<?xml*");
    CHECK(strstr(last_mom_text(), "<name>HLAreportFederateLost</name>") &&
          !strstr(last_mom_text(), "Tanker"));
}

SCENARIO(synchronization_points_are_reported) {
    federate *a = join("a"), *m = join_manager("m");
    subscribe_reports(m, "HLAreportSynchronizationPoints HLAreportSynchronizationPointStatus");
    order(m, NULL, "HLArequestSynchronizationPoints", "");
    EXPECT(m, "HLAreportSynchronizationPoints HLAsyncPoints=");
    OK(weft_register_sync_point(a->rti, "ebb", NULL));
    OK(weft_register_sync_point(a->rti, "flood", &(weft_sync_options){.members = &a->handle, 1}));
    EXPECT(a, "registered ebb", "announced ebb", "registered flood", "announced flood");
    OK(weft_achieve_sync_point(a->rti, "ebb", true));
    settle();
    order(m, NULL, "HLArequestSynchronizationPoints", "");
    order(m, NULL, "HLArequestSynchronizationPointStatus", "");
    EXPECT(m, "announced ebb", "HLAreportSynchronizationPoints HLAsyncPoints=ebb,flood",
           "HLAreportSynchronizationPointStatus HLAsyncPointName=ebb HLAsyncPointFederates=a:3,m:2",
           "HLAreportSynchronizationPointStatus HLAsyncPointName=flood HLAsyncPointFederates=a:2");
}

SCENARIO(an_order_that_cannot_be_carried_out_is_reported) {
    federate *m = join_manager("m"), *a = join("a");
    subscribe_reports(m, "HLAreportMOMexception");
    order(m, a, "HLAsetTiming", "");
    EXPECT(m, "HLAreportMOMexception HLAfederate=a HLAservice=*.HLAadjust.HLAsetTiming "
              "HLAexception=*HLAreportPeriod is missing HLAparameterError=1");
    order(m, a, "HLAsetTiming", "HLAreportPeriod=-1");
    EXPECT(m, "* HLAfederate=a *is negative HLAparameterError=1");
    order(m, a, "HLApublishInteractionClass", "HLAinteractionClass=!");
    EXPECT(m, "* HLAfederate=a *is too short HLAparameterError=1");
    order(m, NULL, "HLAsetTiming", "HLAreportPeriod=1");
    EXPECT(m, "* HLAfederate=m *HLAfederate is missing HLAparameterError=1");
    order(m, NULL, "HLArequestPublications", "HLAfederate=77");
    EXPECT(m, "* HLAfederate=m *not a joined federate HLAparameterError=1");
    order(m, a, "HLAdisableTimeRegulation", "");
    EXPECT(m, "* HLAfederate=a * HLAexception=TimeRegulationIsNotEnabled* HLAparameterError=0");
    order(m, a, "HLAresignFederationExecution", "HLAresignAction=9");
    EXPECT(m, "* HLAfederate=a * HLAexception=InvalidResignAction*");
    order(m, a, "HLAfederate.HLAadjust.HLAsetSwitches", "");
    EXPECT(m, "* HLAfederate=a *names no switch HLAparameterError=1");
}

SCENARIO(service_reporting_and_subscribing_to_it_exclude_each_other) {
    federate *m = join_manager("m"), *a = join("a");
    subscribe_reports(m, "HLAreportMOMexception");
    weft_interaction_class report = interaction_class(a, "HLAreportServiceInvocation");
    OK(weft_subscribe_interaction(a->rti, report, NULL));
    order(m, a, "HLAsetServiceReporting", "HLAreportingState=1");
    EXPECT(m, "HLAreportMOMexception HLAfederate=a *=FederateServiceInvocationsAreBeingReportedViaMOM*");
    OK(weft_unsubscribe_interaction(a->rti, report));
    order(m, a, "HLAsetServiceReporting", "HLAreportingState=1");
    order(m, a, "HLAsetExceptionReporting", "HLAreportingState=1");
    bool on = false;
    REPEAT_UNTIL(on, OK(weft_get_switch(a->rti, WEFT_SWITCH_EXCEPTION_REPORTING, &on)));
    REFUSED(weft_subscribe_interaction(a->rti, report, NULL),
            FEDERATE_SERVICE_INVOCATIONS_ARE_BEING_REPORTED_VIA_MOM);
}

SCENARIO(a_region_in_the_federate_dimension_picks_whose_reports_come) {
    federate *m = join_manager("m"), *a = join("a"), *b = join("b");
    settle();
    weft_region region = region_around(m, b);
    OK(weft_subscribe_interaction_in_regions(m->rti, interaction_class(m, "HLAreportInteractionPublication"),
                                             &region, 1, NULL));
    order(m, a, "HLArequestPublications", "");
    order(m, m, "HLArequestPublications", "");
    order(m, b, "HLArequestPublications", "");
    EXPECT(m, "HLAreportInteractionPublication HLAfederate=b *");
    EXPECT_QUIET(m);
}

static void doomed(int index) {
    (void)index;
    federate *self = join("doomed");
    regulate(self, 2);
    advance(self, 5);
    EXPECT(self, "grant 5");
    sleep_s(PATIENCE_S);
}

SCENARIO(a_lost_federate_is_reported_with_its_last_time) {
    child *process = child_start(doomed, 0);
    federate *m = join_manager("m");
    subscribe_reports(m, "HLAreportFederateLost");
    weft_time galt = {0};
    REPEAT_UNTIL(galt.kind && time_value(galt) >= 7, OK(weft_query_galt(m->rti, &galt)));
    child_kill(process);
    EXPECT(
        m, "lost doomed: *",
        "HLAreportFederateLost HLAfederate=* HLAfederateName=doomed HLAtimeStamp=7 HLAfaultDescription=?*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(publications_are_reported),
        TEST(subscriptions_are_reported_for_each_way_of_subscribing),
        TEST(counts_are_reported_by_class_and_transportation),
        TEST(an_instance_is_reported_as_each_federate_knows_it),
        TEST(each_module_is_reported_with_its_own_content),
        TEST(synchronization_points_are_reported),
        TEST(an_order_that_cannot_be_carried_out_is_reported),
        TEST(service_reporting_and_subscribing_to_it_exclude_each_other),
        TEST(a_region_in_the_federate_dimension_picks_whose_reports_come),
        TEST(a_lost_federate_is_reported_with_its_last_time),
    };
    return RUN_OVER("auto", tests) + RUN_OVER("relay", tests);
}
