/* Why nothing of a class arrives: the first thing in its way, from the sender to the receiver's handler. */
#include <inttypes.h>
#include <string.h>

#include "cli/why_parts.h"

/* With a sender, what is queued from it; otherwise the member's totals. */
static weft_traffic sum_traffic(const weft_pairing *pairing, const weft_seen_member *member,
                                uint32_t sender) {
    const weft_fom_tree *tree = weft_replica_tree(pairing->replica, pairing->tree);
    weft_traffic sum = {.earliest = WEFT_NEVER};
    for (const weft_traffic *item = member->traffic; item && item < member->traffic + member->traffic_count;
         item++) {
        if (item->tree != pairing->tree || item->sender != sender ||
            !weft_fom_has_class(tree, item->class_id))
            continue;
        bool below = weft_fom_is_a(tree, item->class_id, pairing->class_id);
        /* Reflections count under the class that the receiver knows. */
        if (below ||
            (pairing->tree == WEFT_OBJECTS && weft_fom_is_a(tree, pairing->class_id, item->class_id)))
            sum.received += item->received;
        if (!below) continue;
        sum.sent += item->sent;
        sum.queued[false] += item->queued[false];
        sum.queued[true] += item->queued[true];
        sum.earliest = WEFT_MIN(sum.earliest, item->earliest);
    }
    return sum;
}

static const char *noun_of(const weft_pairing *pairing) {
    return pairing->tree == WEFT_OBJECTS ? "update" : "interaction";
}

static void say_queued(const weft_pairing *pairing, uint64_t count) {
    weft_say(pairing->inquiry, "%" PRIu64 " %s%s of %s from \"%s\" %s queued at \"%s\"", count,
             noun_of(pairing), weft_plural(count), pairing->class_name, pairing->sender->name,
             count == 1 ? "is" : "are", pairing->receiver->name);
}

static const char *explain_receiver(const weft_pairing *pairing, const weft_seen_member *receiver) {
    weft_inquiry *inquiry = pairing->inquiry;
    const weft_rti_status *status = &receiver->status;
    weft_traffic waiting = sum_traffic(pairing, receiver, pairing->sender->id);
    uint64_t queued = waiting.queued[false] + waiting.queued[true];
    bool is_frozen = status->freeze && queued;
    /* One that keeps receiving has merely more to come. */
    const weft_seen_member *before = weft_inspected_before(inquiry->earlier, receiver);
    if (before && sum_traffic(pairing, receiver, 0).received &&
        before->status.received[pairing->tree] != status->received[pairing->tree])
        return NULL;
    if (!is_frozen && !status->events_disabled && waiting.queued[false] && status->holds_back) {
        say_queued(pairing, waiting.queued[false]);
        weft_say(inquiry,
                 ". It is constrained, so it gets receive-order messages only while it advances, unless "
                 "it enables asynchronous delivery.");
        inquiry->out_of_memory |= !weft_vec_push(&inquiry->chain, receiver);
        return "held_back";
    }
    if (!is_frozen && !status->events_disabled && waiting.queued[true] && !status->step_is_due) {
        say_queued(pairing, waiting.queued[true]);
        weft_say(inquiry, ", waiting for time: the earliest stamp is %s. ",
                 weft_time_text(inquiry, waiting.earliest).text);
        weft_blame(inquiry, receiver, WEFT_NEED_TIME);
        return "waiting_for_time";
    }
    if (receiver->answered_ns && !status->events_disabled && !is_frozen &&
        !weft_is_not_polling(inquiry, receiver))
        return NULL;
    if (queued) {
        say_queued(pairing, queued);
        weft_say(inquiry, ". ");
    }
    return weft_blame(inquiry, receiver, WEFT_NEED_POLLING);
}

static const char *explain_traffic(const weft_pairing *pairing) {
    weft_inquiry *inquiry = pairing->inquiry;
    const weft_seen_member *sender = weft_inspected_member(inquiry->federation, pairing->sender->id);
    const weft_seen_member *receiver = weft_inspected_member(inquiry->federation, pairing->receiver->id);
    const char *reason = explain_receiver(pairing, receiver);
    if (reason) return reason;
    if (!sender->answered_ns ||
        (sender->status.blocked_on && sender->status.blocked_on != receiver->facts.id))
        return weft_blame(inquiry, sender, WEFT_NEED_POLLING);
    uint64_t sent = sum_traffic(pairing, sender, 0).sent;
    if (!sent) {
        weft_say(inquiry, "Nothing is in the way, but \"%s\" has sent no %s of %s.", sender->name,
                 noun_of(pairing), pairing->class_name);
        return "nothing_sent";
    }
    uint64_t received = sum_traffic(pairing, receiver, 0).received;
    weft_say(inquiry,
             "Nothing is wrong: \"%s\" has sent %" PRIu64 " %s%s of %s, and \"%s\" has received %" PRIu64
             " from all senders.",
             sender->name, sent, noun_of(pairing), weft_plural(sent), pairing->class_name, receiver->name,
             received);
    if (!received) weft_say(inquiry, " What was sent before it subscribed does not come later.");
    weft_mention_regions(pairing);
    return "none";
}

static const char *say_absent(weft_inquiry *inquiry, const char *name) {
    weft_say(inquiry, "\"%s\" is not joined.", name);
    WEFT_EACH (member, &inquiry->federation->members)
        weft_say(inquiry, "%s\"%s\"", member == inquiry->federation->members.items ? " Joined are: " : ", ",
                 member->name);
    if (inquiry->federation->members.count) weft_say(inquiry, ".");
    return "not_joined";
}

static weft_status find_class(weft_pairing *pairing) {
    const weft_fom *fom = pairing->replica->fom;
    uint32_t interaction;
    bool is_object = !weft_fom_find_class(&fom->objects, pairing->class_name, &pairing->class_id);
    char as_object[512], as_interaction[512];
    (void)snprintf(as_object, sizeof as_object, "%s", weft_error_message());
    bool is_interaction = !weft_fom_find_class(&fom->interactions, pairing->class_name, &interaction);
    (void)snprintf(as_interaction, sizeof as_interaction, "%s", weft_error_message());
    if (is_object && is_interaction)
        return weft_fail(WEFT_E_NAME_NOT_FOUND, "\"%s\" may be %s or %s; give the whole name",
                         pairing->class_name, fom->objects.classes[pairing->class_id].path,
                         fom->interactions.classes[interaction].path);
    if (!is_object && !is_interaction)
        return weft_fail(WEFT_E_NAME_NOT_FOUND, "%s (%s)", as_object, as_interaction);
    if (is_interaction) pairing->class_id = interaction;
    pairing->tree = is_interaction ? WEFT_INTERACTIONS : WEFT_OBJECTS;
    return WEFT_OK;
}

static const weft_member *find_member(const weft_inquiry *inquiry, const char *name) {
    const weft_member *member = weft_replica_member_named(inquiry->federation->replica, name);
    return member && weft_inspected_member(inquiry->federation, member->id) ? member : NULL;
}

weft_status weft_explain_delivery(weft_inquiry *inquiry, const weft_question *question) {
    if (!inquiry->federation->replica) return weft_fail_malformed("inspection");
    weft_pairing pairing = {inquiry, inquiry->federation->replica, find_member(inquiry, question->sender),
                            find_member(inquiry, question->receiver), .class_name = question->class_name};
    const char *reason;
    if (!pairing.sender || !pairing.receiver) {
        reason = say_absent(inquiry, pairing.sender ? question->receiver : question->sender);
    } else if (pairing.sender == pairing.receiver) {
        weft_say(inquiry, "A federate never receives what it sends itself.");
        reason = "same_federate";
    } else {
        WEFT_TRY(find_class(&pairing));
        reason = weft_explain_declarations(&pairing);
        if (!reason) reason = explain_traffic(&pairing);
    }
    weft_conclude(inquiry, "delivery", question->class_name, reason);
    return WEFT_OK;
}
