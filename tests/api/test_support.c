/* Support services: names and handles. */
#include "support/federate.h"

#define CHECK_NAME(expected, service, ...)                                                                   \
    do {                                                                                                     \
        const char *name;                                                                                    \
        OK(service(__VA_ARGS__, &name));                                                                     \
        assert_string_equal(name, expected);                                                                 \
    } while (0)

static const char *unused_name;

SCENARIO(federates_have_names_and_handles) {
    federate *a = join("a"), *b = join("b");
    settle();
    weft_federate found;
    OK(weft_find_federate(a->rti, "b", &found));
    CHECK(found.id == b->handle.id);
    CHECK_NAME("a", weft_federate_name, b->rti, a->handle);
    uint64_t by_a, by_b, other;
    OK(weft_normalize_federate(a->rti, a->handle, &by_a));
    OK(weft_normalize_federate(b->rti, a->handle, &by_b));
    OK(weft_normalize_federate(b->rti, b->handle, &other));
    CHECK(by_a == by_b && by_a != other);
    REFUSED(weft_normalize_federate(a->rti, (weft_federate){0}, &other), INVALID_FEDERATE_HANDLE);
    REFUSED(weft_federate_name(a->rti, (weft_federate){99}, &unused_name), INVALID_FEDERATE_HANDLE, "99");
    REFUSED(weft_find_federate(a->rti, "b", NULL), INVALID_ARGUMENT);

    federate_close(b);
    settle();
    REFUSED(weft_find_federate(a->rti, "b", &found), NAME_NOT_FOUND, "\"b\"");
    POLL_UNTIL(a, weft_federate_name(a->rti, b->handle, &unused_name) == WEFT_E_FEDERATE_HANDLE_NOT_KNOWN);
}

SCENARIO(object_classes_and_attributes_are_found_by_name) {
    federate *a = join("a");
    weft_object_class tanker = object_class(a, "Tanker"), ship = object_class(a, "Ship"), found;
    CHECK(object_class(a, "HLAobjectRoot.Ship.Tanker").id == tanker.id &&
          object_class(a, "Ship.Tanker").id == tanker.id);
    CHECK_NAME("HLAobjectRoot.Ship.Tanker", weft_object_class_name, a->rti, tanker);
    CHECK(object_class(a, "HLAmanager.HLAfederate").id);
    REFUSED(weft_find_object_class(a->rti, "anker", &found), NAME_NOT_FOUND, "federate \"a\"", "anker");
    REFUSED(weft_find_object_class(a->rti, NULL, &found), NAME_NOT_FOUND);
    REFUSED(weft_object_class_name(a->rti, (weft_object_class){9999}, &unused_name),
            INVALID_OBJECT_CLASS_HANDLE);

    weft_attribute cargo = attribute(a, "Ship", "Cargo"), oil = attribute(a, "Tanker", "Oil");
    CHECK(attribute(a, "Tanker", "Cargo").id == cargo.id &&
          attribute(a, "Tanker", "HLAprivilegeToDeleteObject").id);
    CHECK_NAME("Cargo", weft_attribute_name, a->rti, tanker, cargo);
    REFUSED(weft_attribute_name(a->rti, ship, oil, &unused_name), ATTRIBUTE_NOT_DEFINED, "Ship", "Oil");
    REFUSED(weft_attribute_name(a->rti, ship, (weft_attribute){9999}, &unused_name),
            INVALID_ATTRIBUTE_HANDLE);
    REFUSED(weft_find_attribute(a->rti, ship, "Oil", &oil), NAME_NOT_FOUND, "Ship", "Oil");
    REFUSED(weft_find_attribute(a->rti, (weft_object_class){0}, "Oil", &oil), INVALID_OBJECT_CLASS_HANDLE);
}

SCENARIO(interaction_classes_and_parameters_are_found_by_name) {
    federate *a = join("a");
    weft_interaction_class mayday = interaction_class(a, "Mayday"), hail = interaction_class(a, "Hail"),
                           found;
    CHECK_NAME("HLAinteractionRoot.Hail.Mayday", weft_interaction_class_name, a->rti, mayday);
    REFUSED(weft_find_interaction_class(a->rti, "Ship", &found), NAME_NOT_FOUND, "Ship");
    REFUSED(weft_interaction_class_name(a->rti, (weft_interaction_class){0}, &unused_name),
            INVALID_INTERACTION_CLASS_HANDLE);

    weft_parameter words = parameter(a, "Hail", "Words"), danger = parameter(a, "Mayday", "Danger");
    CHECK(parameter(a, "Mayday", "Words").id == words.id && parameter(a, "Gossip", "Words").id != words.id);
    CHECK_NAME("Words", weft_parameter_name, a->rti, mayday, words);
    REFUSED(weft_parameter_name(a->rti, hail, danger, &unused_name), INTERACTION_PARAMETER_NOT_DEFINED,
            "Danger");
    REFUSED(weft_parameter_name(a->rti, hail, (weft_parameter){9999}, &unused_name),
            INVALID_PARAMETER_HANDLE);
    REFUSED(weft_find_parameter(a->rti, hail, "Danger", &danger), NAME_NOT_FOUND, "Hail", "Danger");
}

SCENARIO(an_instance_is_known_once_it_is_discovered) {
    federate *a = join("a"), *b = join("b");
    publish(a, "Ship", "Cargo");
    weft_instance ship, found;
    OK(weft_register_instance(a->rti, object_class(a, "Ship"), NULL, &ship));
    settle();
    REFUSED(weft_instance_name(b->rti, ship, &unused_name), OBJECT_INSTANCE_NOT_KNOWN);
    REFUSED(weft_known_class(b->rti, ship, &(weft_object_class){0}), OBJECT_INSTANCE_NOT_KNOWN);
    subscribe(b, "Ship", "Cargo");
    EXPECT(b, "discover *");
    CHECK_NAME(b->discovered[0].name, weft_instance_name, a->rti, ship);
    OK(weft_find_instance(b->rti, b->discovered[0].name, &found));
    CHECK(found.id == ship.id);
}

SCENARIO(update_rates_come_from_the_model) {
    federate *a = join("a"), *b = join("b");
    double hertz;
    OK(weft_update_rate(b->rti, "Slow", &hertz));
    CHECK(hertz == 2.5);
    REFUSED(weft_update_rate(b->rti, "Fast", &hertz), INVALID_UPDATE_RATE_DESIGNATOR, "Fast");
    attribute_list list = attributes(b, "Ship", "Wake Cargo");
    REFUSED(weft_subscribe_attributes(b->rti, list.object_class, list.items, 1,
                                      &(weft_subscribe_options){.update_rate = "Fast"}),
            INVALID_UPDATE_RATE_DESIGNATOR);
    OK(weft_subscribe_attributes(b->rti, list.object_class, list.items, 1,
                                 &(weft_subscribe_options){.update_rate = "Slow"}));
    publish(a, "Ship", "Wake Cargo");
    weft_instance argo = register_named(a, "Ship", "Argo");
    EXPECT(b, "discover Argo as Ship");
    OK(weft_attribute_update_rate(b->rti, argo, list.items[0], &hertz));
    CHECK(hertz == 2.5);
    OK(weft_attribute_update_rate(b->rti, argo, list.items[1], &hertz));
    CHECK(hertz == 0);
}

SCENARIO(orders_and_transportations_have_names) {
    weft_rti *rti = join("a")->rti;
    weft_order order;
    weft_transportation transportation;
    OK(weft_find_order(rti, "TimeStamp", &order));
    OK(weft_find_transportation(rti, "HLAbestEffort", &transportation));
    CHECK(order == WEFT_ORDER_TIMESTAMP && transportation == WEFT_BEST_EFFORT);
    CHECK_NAME("Receive", weft_order_name, rti, WEFT_ORDER_RECEIVE);
    CHECK_NAME("HLAreliable", weft_transportation_name, rti, WEFT_RELIABLE);
    REFUSED(weft_find_order(rti, "Random", &order), INVALID_ORDER_NAME, "Random");
    REFUSED(weft_order_name(rti, (weft_order)0, &unused_name), INVALID_ORDER_TYPE);
    REFUSED(weft_find_transportation(rti, "Pigeon", &transportation), INVALID_TRANSPORTATION_NAME, "Pigeon");
    REFUSED(weft_transportation_name(rti, (weft_transportation)3, &unused_name), INVALID_TRANSPORTATION_TYPE);
}

SCENARIO(dimensions_are_listed_up_to_the_callers_capacity) {
    federate *a = join("a");
    weft_dimension berth, listed[2] = {0};
    uint64_t bound;
    size_t count;
    OK(weft_find_dimension(a->rti, "Berth", &berth));
    CHECK_NAME("Berth", weft_dimension_name, a->rti, berth);
    OK(weft_dimension_upper_bound(a->rti, berth, &bound));
    CHECK(bound == 12);
    OK(weft_interaction_dimensions(a->rti, interaction_class(a, "Hail"), listed, 1, &count));
    CHECK(count == 2 && listed[0].id && !listed[1].id);
    weft_object_class tanker = object_class(a, "Tanker");
    OK(weft_attribute_dimensions(a->rti, tanker, attribute(a, "Ship", "Position"), listed, 2, &count));
    CHECK(count == 1 && listed[0].id == berth.id);
    OK(weft_attribute_dimensions(a->rti, tanker, attribute(a, "Ship", "Cargo"), NULL, 0, &count));
    CHECK(count == 0);
    REFUSED(weft_attribute_dimensions(a->rti, tanker, attribute(a, "Buoy", "Light"), NULL, 0, &count),
            ATTRIBUTE_NOT_DEFINED);
    REFUSED(weft_find_dimension(a->rti, "Depth", &berth), NAME_NOT_FOUND, "Depth");
    REFUSED(weft_dimension_name(a->rti, (weft_dimension){0}, &unused_name), INVALID_DIMENSION_HANDLE);
    REFUSED(weft_dimension_upper_bound(a->rti, (weft_dimension){99}, &bound), INVALID_DIMENSION_HANDLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(federates_have_names_and_handles),
        TEST(object_classes_and_attributes_are_found_by_name),
        TEST(interaction_classes_and_parameters_are_found_by_name),
        TEST(an_instance_is_known_once_it_is_discovered),
        TEST(update_rates_come_from_the_model),
        TEST(orders_and_transportations_have_names),
        TEST(dimensions_are_listed_up_to_the_callers_capacity),
    };
    return RUN_OVER("auto", tests);
}
