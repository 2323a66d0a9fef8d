/* Finding things by name. */
#include "support.h"

static fixture set;
static uint32_t id;

static int set_up(void **state) {
    (void)state;
    set = merged(TEXTS(samples[0],
                       "(FED (objects (class Road (class Bridge (attribute Span)) (class Car))"
                       "(class Rail (class Bridge (class Swing (attribute Angle))))))",
                       OMT2010(TAG(updateRates, NAMED(updateRate, "Slow", TAG(rate, ".25"))))));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    release(&set);
    return 0;
}

static void assert_not_found(weft_status status, const char *message) {
    assert_int_equal(status, WEFT_E_NAME_NOT_FOUND);
    assert_contains(weft_error_message(), message);
}

static void finds_a_class_by_any_unambiguous_end(void **state) {
    (void)state;
    const weft_fom_tree *objects = &set.fom->objects;
    for (const char *const *name = TEXTS("HLAobjectRoot.Rail.Bridge.Swing", "ObjectRoot.Rail.Bridge.Swing",
                                         "Rail.Bridge.Swing", "Bridge.Swing", "Swing");
         *name; name++)
        assert_string_equal(objects->classes[class_named(objects, *name)].path,
                            "HLAobjectRoot.Rail.Bridge.Swing");
    assert_string_equal(objects->classes[class_named(objects, "Car")].path, "HLAobjectRoot.Car");
    assert_int_equal(class_named(objects, "ObjectRoot"), WEFT_FOM_ROOT);
    assert_int_equal(class_named(&set.fom->interactions, "InteractionRoot"), WEFT_FOM_ROOT);
    assert_not_found(weft_fom_find_class(objects, "Bridge", &id),
                     "fits HLAobjectRoot.Road.Bridge and HLAobjectRoot.Rail.Bridge");
    assert_not_found(weft_fom_find_class(objects, "swnig", &id), "no object class \"swnig\"");
    assert_not_found(weft_fom_find_class(objects, "Road.Swing", &id),
                     "mean \"HLAobjectRoot.Rail.Bridge.Swing\"?");
    for (const char *const *name =
             TEXTS("", ".", "wing", "ridge.Swing", ".Car", "Car.", "HLAobjectRoot.Swing", "Honk");
         *name; name++)
        assert_not_found(weft_fom_find_class(objects, *name, &id), "there is no object class");
}

static void finds_inherited_members(void **state) {
    (void)state;
    const weft_fom_tree *objects = &set.fom->objects;
    uint32_t rail = class_named(objects, "Rail");
    assert_ptr_equal(member_named(objects, "Tow Truck", "Speed"), member_named(objects, "Car", "Speed"));
    assert_ptr_equal(member_named(objects, "Swing", "privilegeToDelete"), &objects->members[1]);
    assert_ptr_equal(member_named(objects, "Swing", "HLAprivilegeToDeleteObject"), &objects->members[1]);
    assert_not_found(weft_fom_find_member(objects, rail, "Angle", &id),
                     "its subclass HLAobjectRoot.Rail.Bridge.Swing");
    assert_not_found(weft_fom_find_member(objects, rail, "Span", &id),
                     "HLAobjectRoot.Rail has no attribute \"Span\"");
    assert_not_found(weft_fom_find_member(objects, class_named(objects, "Car"), "speed", &id),
                     "mean \"Speed\"?");
    assert_not_found(weft_fom_find_member(objects, 999, "Speed", &id), "the handle 999");
    assert_not_found(weft_fom_find_member(&set.fom->interactions, 1, "privilegeToDelete", &id),
                     "no parameter");
}

static void finds_dimensions_spaces_and_rates(void **state) {
    (void)state;
    assert_int_equal(weft_fom_find_dimension(set.fom, "Y", &id), WEFT_OK);
    assert_string_equal(set.fom->dimensions[id].name, "Map.Y");
    assert_int_equal(weft_fom_find_dimension(set.fom, "HLAserviceGroup", &id), WEFT_OK);
    assert_int_equal(set.fom->dimensions[id].upper_bound, 7);
    assert_not_found(weft_fom_find_dimension(set.fom, "X", &id), "fits Map.X and Radio.X");
    assert_not_found(weft_fom_find_dimension(set.fom, "Map.Z", &id), "there is no dimension");
    assert_int_equal(weft_fom_find_space(set.fom, "Radio", &id), WEFT_OK);
    assert_int_equal(id, 2);
    assert_not_found(weft_fom_find_space(set.fom, "radio", &id), "mean \"Radio\"?");
    double hertz;
    assert_int_equal(weft_fom_find_update_rate(set.fom, "Slow", &hertz), WEFT_OK);
    assert_true(hertz == 0.25);
    assert_int_equal(weft_fom_find_update_rate(set.fom, "HLAdefault", &hertz), WEFT_OK);
    assert_true(hertz == 0);
    assert_int_equal(weft_fom_find_update_rate(set.fom, "Fast", &hertz),
                     WEFT_E_INVALID_UPDATE_RATE_DESIGNATOR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_class_by_any_unambiguous_end),
        cmocka_unit_test(finds_inherited_members),
        cmocka_unit_test(finds_dimensions_spaces_and_rates),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
