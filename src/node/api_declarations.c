/* Declaration management. */
#include "node/connection.h"

/* Only a sender that is paused with records unsent keeps an entry from coming back this long. */
#define SUBSCRIPTION_NS WEFT_SECOND

static bool is_caught_up(weft_rti *rti) { return weft_lrc_caught_up(&rti->lrc); }

/* Once its own entry is back, publishers have it too, so what they send from then on arrives. */
static weft_status once_known(weft_rti *rti, weft_status status) {
    WEFT_TRY(status);
    weft_send_pending(rti, WEFT_FLUSH_NOW);
    weft_wait_until(rti, is_caught_up, SUBSCRIPTION_NS);
    return weft_check_connected(rti);
}

static weft_declaring subscribing(const weft_subscribe_options *options) {
    return options && options->passive ? WEFT_SUBSCRIBE_PASSIVELY : WEFT_SUBSCRIBE;
}

static weft_status subscribe_attributes(weft_rti *rti, uint32_t class_id, const weft_attribute *attributes,
                                        size_t count, const weft_subscribe_options *options) {
    double hertz = 0;
    if (options && options->update_rate && *options->update_rate)
        WEFT_TRY(weft_fom_find_update_rate(rti->lrc.in.replica->fom, options->update_rate, &hertz));
    WEFT_TRY(weft_lrc_declare_attributes(&rti->lrc, subscribing(options), class_id, attributes, count));
    return once_known(rti, weft_lrc_set_update_rate(&rti->lrc, class_id, attributes, count, hertz));
}

weft_status weft_publish_attributes(weft_rti *rti, weft_object_class object_class,
                                    const weft_attribute *attributes, size_t count) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_attributes(&rti->lrc, WEFT_PUBLISH, object_class.id, attributes, count));
}

weft_status weft_unpublish_attributes(weft_rti *rti, weft_object_class object_class,
                                      const weft_attribute *attributes, size_t count) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_attributes(&rti->lrc, WEFT_UNPUBLISH, object_class.id, attributes, count));
}

weft_status weft_unpublish_object_class(weft_rti *rti, weft_object_class object_class) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_class(&rti->lrc, WEFT_UNPUBLISH, WEFT_OBJECTS, object_class.id));
}

weft_status weft_publish_interaction(weft_rti *rti, weft_interaction_class interaction_class) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_class(&rti->lrc, WEFT_PUBLISH, WEFT_INTERACTIONS, interaction_class.id));
}

weft_status weft_unpublish_interaction(weft_rti *rti, weft_interaction_class interaction_class) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_class(&rti->lrc, WEFT_UNPUBLISH, WEFT_INTERACTIONS, interaction_class.id));
}

weft_status weft_subscribe_attributes(weft_rti *rti, weft_object_class object_class,
                                      const weft_attribute *attributes, size_t count,
                                      const weft_subscribe_options *options) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 subscribe_attributes(rti, object_class.id, attributes, count, options));
}

weft_status weft_unsubscribe_attributes(weft_rti *rti, weft_object_class object_class,
                                        const weft_attribute *attributes, size_t count) {
    WEFT_SERVICE(
        rti, WEFT_FLUSH_LAZILY,
        weft_lrc_declare_attributes(&rti->lrc, WEFT_UNSUBSCRIBE, object_class.id, attributes, count));
}

weft_status weft_unsubscribe_object_class(weft_rti *rti, weft_object_class object_class) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 weft_lrc_declare_class(&rti->lrc, WEFT_UNSUBSCRIBE, WEFT_OBJECTS, object_class.id));
}

weft_status weft_subscribe_interaction(weft_rti *rti, weft_interaction_class interaction_class,
                                       const weft_subscribe_options *options) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY,
                 once_known(rti, weft_lrc_declare_class(&rti->lrc, subscribing(options), WEFT_INTERACTIONS,
                                                        interaction_class.id)));
}

weft_status weft_unsubscribe_interaction(weft_rti *rti, weft_interaction_class interaction_class) {
    WEFT_SERVICE(
        rti, WEFT_FLUSH_LAZILY,
        weft_lrc_declare_class(&rti->lrc, WEFT_UNSUBSCRIBE, WEFT_INTERACTIONS, interaction_class.id));
}

weft_status weft_set_switch(weft_rti *rti, weft_switch which, bool on) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_set_switch(&rti->lrc, which, on));
}
