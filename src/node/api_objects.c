/* Object management. */
#include "node/connection.h"
#include "node/report_names.h"

weft_status weft_reserve_name(weft_rti *rti, const char *name) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_reserve_names(&rti->lrc, &name, 1, false));
}

weft_status weft_reserve_names(weft_rti *rti, const char *const *names, size_t count) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_reserve_names(&rti->lrc, names, count, true));
}

weft_status weft_release_name(weft_rti *rti, const char *name) { return weft_release_names(rti, &name, 1); }

weft_status weft_release_names(weft_rti *rti, const char *const *names, size_t count) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_release_names(&rti->lrc, names, count));
}

weft_status weft_register_instance(weft_rti *rti, weft_object_class object_class, const char *name,
                                   weft_instance *instance) {
    return weft_register_in_regions(rti, object_class, name, NULL, 0, instance);
}

weft_status weft_update(weft_rti *rti, weft_instance instance, const weft_attribute_value *values,
                        size_t count, const weft_send_options *options) {
    WEFT_SERVICE(
        rti, WEFT_FLUSH_LAZILY,
        weft_lrc_update(&rti->lrc, instance.id, (const weft_value *)values, count, weft_or_plain(options)));
}

weft_status weft_send_interaction(weft_rti *rti, weft_interaction_class interaction_class,
                                  const weft_parameter_value *values, size_t count,
                                  const weft_send_options *options) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_send_interaction(&rti->lrc, interaction_class.id, (const weft_value *)values, count,
                                           weft_or_plain(options)));
}

weft_status weft_delete_instance(weft_rti *rti, weft_instance instance, const weft_send_options *options) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_delete(&rti->lrc, instance.id, weft_or_plain(options)));
}

weft_status weft_request_instance_update(weft_rti *rti, weft_instance instance,
                                         const weft_attribute *attributes, size_t count, weft_bytes tag) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_request_instance_update(&rti->lrc, instance.id, attributes, count, tag));
}

weft_status weft_request_class_update(weft_rti *rti, weft_object_class object_class,
                                      const weft_attribute *attributes, size_t count, weft_bytes tag) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_request_class_update(&rti->lrc, object_class.id, attributes, count, tag));
}

weft_status weft_send_directed(weft_rti *rti, weft_interaction_class interaction_class, weft_instance target,
                               const weft_parameter_value *values, size_t count,
                               const weft_send_options *options) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_send_directed(&rti->lrc, interaction_class.id, target.id,
                                        (const weft_value *)values, count, weft_or_plain(options)));
}

weft_status weft_forget_instance(weft_rti *rti, weft_instance instance) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_forget(&rti->lrc, instance.id));
}

weft_status weft_change_attribute_transportation(weft_rti *rti, weft_instance instance,
                                                 const weft_attribute *attributes, size_t count,
                                                 weft_transportation transportation) {
    WEFT_SERVICE(
        rti, WEFT_FLUSH_LAZILY,
        weft_lrc_change_attribute_transportation(&rti->lrc, instance.id, attributes, count, transportation));
}

weft_status weft_query_attribute_transportation(weft_rti *rti, weft_instance instance,
                                                weft_attribute attribute) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_query_attribute_transportation(&rti->lrc, instance.id, attribute));
}

weft_status weft_change_interaction_transportation(weft_rti *rti, weft_interaction_class interaction_class,
                                                   weft_transportation transportation) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_change_interaction_transportation(&rti->lrc, interaction_class.id, transportation));
}

weft_status weft_query_interaction_transportation(weft_rti *rti, weft_federate federate,
                                                  weft_interaction_class interaction_class) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_query_interaction_transportation(&rti->lrc, federate.id, interaction_class.id));
}

weft_status weft_change_default_transportation(weft_rti *rti, weft_object_class object_class,
                                               const weft_attribute *attributes, size_t count,
                                               weft_transportation transportation) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_change_default_transportation(&rti->lrc, object_class.id, attributes, count,
                                                        transportation));
}

weft_status weft_change_default_order(weft_rti *rti, weft_object_class object_class,
                                      const weft_attribute *attributes, size_t count, weft_order order) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_change_default_order(&rti->lrc, object_class.id, attributes, count, order));
}
