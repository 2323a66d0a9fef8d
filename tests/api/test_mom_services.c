/* Services that one federate invokes for another through the MOM. */
#include "support/manager.h"
#include "support/saving.h"

static federate *m, *a, *b;

static void gather(void) {
    m = join_manager("m");
    a = join("a");
    b = join("b");
    subscribe_reports(m, "HLAreportMOMexception HLAreportObjectInstancesUpdated");
}

/* Orders are carried out in turn, so the answer to a later one shows that this one was. */
static void carry_out(place where, federate *target, const char *class_name, const char *values) {
    order(m, target, class_name, values);
    order(m, target, "HLArequestObjectInstancesUpdated", "");
    expect_lines(where, m, (const char *[]){"HLAreportObjectInstancesUpdated *", NULL});
    settle();
}
#define HAVE(target, class_name, values) carry_out(HERE, target, class_name, values)

static weft_instance launch_ark(void) {
    publish(a, "Ship", "Position Cargo");
    subscribe(b, "Ship", "Position Cargo");
    subscribe(m, "Ship", "Wake HLAprivilegeToDeleteObject");
    weft_instance ark = register_named(a, "Ship", "ark");
    EXPECT_OF(ALL(m, b), "discover ark as Ship");
    return ark;
}

static bool owns_cargo(federate *self, weft_instance instance) {
    bool owned;
    OK(weft_owns_attribute(self->rti, instance, attribute(self, "Ship", "Cargo"), &owned));
    return owned;
}

SCENARIO(declarations_are_made_and_withdrawn) {
    gather();
    HAVE(a, "HLApublishObjectClassAttributes", "HLAobjectClass=Ship HLAattributeList=Position,Cargo");
    HAVE(b, "HLAsubscribeObjectClassAttributes",
         "HLAobjectClass=Ship HLAattributeList=Position,Cargo HLAactive=1");
    HAVE(a, "HLApublishInteractionClass", "HLAinteractionClass=Hail");
    HAVE(b, "HLAsubscribeInteractionClass", "HLAinteractionClass=Hail HLAactive=0");
    weft_instance ark = register_named(a, "Ship", "ark");
    OK(interact(a, "Hail", "Words=ahoy", NULL));
    EXPECT(b, "discover ark as Ship", "interaction Hail Words=ahoy");

    HAVE(b, "HLAunsubscribeObjectClassAttributes", "HLAobjectClass=Ship HLAattributeList=Position");
    HAVE(b, "HLAunsubscribeInteractionClass", "HLAinteractionClass=Hail");
    OK(interact(a, "Hail", "Words=unheard", NULL));
    OK(update(a, ark, "Position=north Cargo=fish", NULL));
    EXPECT(b, "reflect ark Cargo=fish");
    HAVE(a, "HLAunpublishObjectClassAttributes", "HLAobjectClass=Ship HLAattributeList=Cargo");
    HAVE(a, "HLAunpublishInteractionClass", "HLAinteractionClass=Hail");
    REFUSED(update(a, ark, "Cargo=oil", NULL), ATTRIBUTE_NOT_OWNED);
    REFUSED(interact(a, "Hail", "", NULL), INTERACTION_CLASS_NOT_PUBLISHED);
}

SCENARIO(instances_are_forgotten_divested_and_deleted) {
    gather();
    weft_instance ark = launch_ark();
    HAVE(b, "HLAlocalDeleteObjectInstance", "HLAobjectInstance=ark");
    EXPECT(b, "discover ark as Ship");
    HAVE(a, "HLAunconditionalAttributeOwnershipDivestiture", "HLAobjectInstance=ark HLAattributeList=Cargo");
    CHECK(!owns_cargo(a, ark));
    order(m, a, "HLAdeleteObjectInstance", "HLAobjectInstance=ark HLAtag=sunk HLAtimeStamp=4");
    EXPECT(b, "remove ark at 4 tag=sunk");
}

SCENARIO(ownership_is_moved_without_notice) {
    gather();
    weft_instance ark = launch_ark();
    order(m, b, "HLAmodifyAttributeState", "HLAobjectInstance=ark HLAattribute=Cargo HLAattributeState=1");
    EXPECT(m, "HLAreportMOMexception HLAfederate=b *NotPublished* HLAparameterError=0");
    publish(b, "Ship", "Cargo");
    HAVE(b, "HLAmodifyAttributeState", "HLAobjectInstance=ark HLAattribute=Cargo HLAattributeState=1");
    CHECK(owns_cargo(b, ark) && !owns_cargo(a, ark));
    HAVE(b, "HLAmodifyAttributeState", "HLAobjectInstance=ark HLAattribute=Cargo HLAattributeState=0");
    CHECK(!owns_cargo(b, ark) && !owns_cargo(a, ark));
    EXPECT_QUIET(a);
    EXPECT_QUIET(b);
}

/* Each RTI waits for the other to give an attribute up. */
SCENARIO(two_federates_are_made_to_swap_attributes) {
    gather();
    weft_instance ark = launch_ark();
    publish(b, "Ship", "Position Cargo");
    HAVE(b, "HLAmodifyAttributeState", "HLAobjectInstance=ark HLAattribute=Position HLAattributeState=1");
    for (int i = 0; i < 10; i++) {
        federate *taker = i % 2 ? a : b, *giver = i % 2 ? b : a;
        order(m, taker, "HLAmodifyAttributeState",
              "HLAobjectInstance=ark HLAattribute=Cargo HLAattributeState=1");
        HAVE(giver, "HLAmodifyAttributeState",
             "HLAobjectInstance=ark HLAattribute=Position HLAattributeState=1");
        AWAIT(owns_cargo(taker, ark));
        OK(update(giver, ark, "Position=north", NULL));
    }
}

SCENARIO(transportation_and_order_are_changed) {
    gather();
    weft_instance ark = launch_ark();
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    regulate(a, 1);
    HAVE(a, "HLAchangeAttributeOrderType", "HLAobjectInstance=ark HLAattributeList=Cargo HLAsendOrder=1");
    HAVE(a, "HLAchangeInteractionOrderType", "HLAinteractionClass=Hail HLAsendOrder=0");
    OK(update(a, ark, "Cargo=fish", STAMP(3)));
    OK(interact(a, "Hail", "", STAMP(3)));
    CHECK(EXPECT(b, "reflect ark Cargo=fish at 3")->message.sent_order == WEFT_ORDER_TIMESTAMP);
    CHECK(EXPECT(b, "interaction Hail at 3")->message.sent_order == WEFT_ORDER_RECEIVE);
    HAVE(a, "HLArequestAttributeTransportationTypeChange",
         "HLAobjectInstance=ark HLAattributeList=Cargo HLAtransportation=HLAbestEffort");
    HAVE(a, "HLArequestInteractionTransportationTypeChange",
         "HLAinteractionClass=Hail HLAtransportation=HLAbestEffort");
    EXPECT(a, "transportation changed ark Cargo best-effort", "transportation changed Hail best-effort");
}

SCENARIO(time_is_managed) {
    gather();
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    HAVE(a, "HLAenableTimeRegulation", "HLAlookahead=1");
    EXPECT(a, "regulating 0");
    HAVE(b, "HLAenableTimeConstrained", "");
    EXPECT(b, "constrained 0");
    HAVE(a, "HLAmodifyLookahead", "HLAlookahead=2");
    REFUSED(interact(a, "Hail", "", STAMP(1)), INVALID_LOGICAL_TIME);
    HAVE(b, "HLAenableAsynchronousDelivery", "");
    OK(interact(a, "Hail", "", NULL));
    EXPECT(b, "interaction Hail");
    HAVE(b, "HLAdisableAsynchronousDelivery", "");
    REFUSED(weft_disable_asynchronous_delivery(b->rti), ASYNCHRONOUS_DELIVERY_ALREADY_DISABLED);

    OK(interact(a, "Hail", "", STAMP(3)));
    OK(interact(a, "Hail", "", STAMP(4)));
    OK(interact(a, "Hail", "", STAMP(20)));
    HAVE(a, "HLAtimeAdvanceRequest", "HLAtimeStamp=8");
    EXPECT(a, "grant 8");
    HAVE(b, "HLAnextMessageRequest", "HLAtimeStamp=9");
    EXPECT(b, "interaction Hail at 3 ordered", "grant 3");
    HAVE(b, "HLAnextMessageRequestAvailable", "HLAtimeStamp=9");
    EXPECT(b, "interaction Hail at 4 ordered", "grant 4");
    HAVE(b, "HLAtimeAdvanceRequestAvailable", "HLAtimeStamp=10");
    EXPECT(b, "grant 10");
    HAVE(b, "HLAflushQueueRequest", "HLAtimeStamp=30");
    EXPECT(b, "interaction Hail at 20 ordered", "grant 10");
    HAVE(b, "HLAdisableTimeConstrained", "");
    REFUSED(weft_disable_constrained(b->rti), TIME_CONSTRAINED_IS_NOT_ENABLED);
    HAVE(a, "HLAdisableTimeRegulation", "");
    REFUSED(weft_disable_regulation(a->rti), TIME_REGULATION_IS_NOT_ENABLED);
}

SCENARIO(a_synchronization_point_is_achieved) {
    gather();
    OK(weft_register_sync_point(b->rti, "tide", &(weft_sync_options){.members = &a->handle, 1}));
    EXPECT(a, "announced tide");
    HAVE(a, "HLAsynchronizationPointAchieved", "HLAlabel=tide");
    EXPECT(a, "synchronized tide");
}

/* The manager can send until it has handled its own call to save or restore. */
SCENARIO(a_save_and_a_restore_are_completed) {
    gather();
    start_save(ALL(a, b), "dawn");
    order(m, a, "HLAfederateSaveBegun", "");
    order(m, a, "HLAfederateSaveComplete", "HLAsuccessIndicator=1");
    EXPECT(m, "save dawn");
    complete_save(ALL(b, m));
    EXPECT_OF(ALL(a, b, m), "saved dawn");

    start_restore(ALL(a, b), "dawn");
    EXPECT_OF(ALL(a, b), "restore dawn as ?");
    order(m, a, "HLAfederateRestoreComplete", "HLAsuccessIndicator=1");
    EXPECT(m, "restore begun dawn", "restore dawn as m");
    OK(weft_complete_restore(b->rti, true));
    OK(weft_complete_restore(m->rti, true));
    EXPECT_OF(ALL(a, b, m), "restored dawn");
}

SCENARIO(a_federate_is_made_to_resign_and_may_join_again) {
    gather();
    launch_ark();
    order(m, a, "HLAresignFederationExecution", "HLAresignAction=6");
    EXPECT(m, "HLAreportMOMexception HLAfederate=a *FederateOwnsAttributes*");
    order(m, a, "HLAresignFederationExecution", "HLAresignAction=2");
    EXPECT(a, "resigned: ?*");
    EXPECT_OF(ALL(m, b), "remove ark");
    REFUSED(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION), FEDERATE_NOT_EXECUTION_MEMBER);
    federate_join(a);
    order(m, m, "HLAresignFederationExecution", "HLAresignAction=1");
    EXPECT(m, "resigned: ?*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(declarations_are_made_and_withdrawn),
        TEST(instances_are_forgotten_divested_and_deleted),
        TEST(ownership_is_moved_without_notice),
        TEST(two_federates_are_made_to_swap_attributes),
        TEST(transportation_and_order_are_changed),
        TEST(time_is_managed),
        TEST(a_synchronization_point_is_achieved),
        TEST(a_save_and_a_restore_are_completed),
        TEST(a_federate_is_made_to_resign_and_may_join_again),
    };
    int failed = RUN_OVER("auto", tests);
    scene.time_kind = WEFT_TIME_INTEGER64;
    return failed + RUN_OVER("relay", tests);
}
