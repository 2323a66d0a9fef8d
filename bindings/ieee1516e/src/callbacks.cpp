#include "callbacks.h"
#include "borrowed_values.h"

namespace rti1516e {

FederateAmbassador::FederateAmbassador() = default;
FederateAmbassador::~FederateAmbassador() noexcept = default;

} // namespace rti1516e

namespace weft::ieee1516e {
namespace {

static_assert(int{FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE} == WEFT_PHASE_WAITING &&
              int{SAVE_ABORTED} == WEFT_FAILED_ABORTED - WEFT_FAILED_RTI_UNABLE);

SaveFailureReason saveFailure(weft_save_failure failure) {
    return static_cast<SaveFailureReason>(failure - WEFT_FAILED_RTI_UNABLE);
}

RestoreFailureReason restoreFailure(weft_save_failure failure) {
    switch (failure) {
    case WEFT_FAILED_RTI_UNABLE: return RTI_UNABLE_TO_RESTORE;
    case WEFT_FAILED_FEDERATE_REPORTED: return FEDERATE_REPORTED_FAILURE_DURING_RESTORE;
    case WEFT_FAILED_FEDERATE_RESIGNED: return FEDERATE_RESIGNED_DURING_RESTORE;
    case WEFT_FAILED_ABORTED: return RESTORE_ABORTED;
    default: return RTI_DETECTED_FAILURE_DURING_RESTORE;
    }
}

RestoreStatus restoreStatus(weft_save_phase phase) {
    switch (phase) {
    case WEFT_PHASE_INSTRUCTED: return FEDERATE_PREPARED_TO_RESTORE;
    case WEFT_PHASE_WORKING: return FEDERATE_RESTORING;
    case WEFT_PHASE_WAITING: return FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE;
    default: return NO_RESTORE_IN_PROGRESS;
    }
}

template <class Info> Info origin(const weft_message_info &message) {
    if (message.region_count == 0) return Info(fromC(message.sender));
    return Info(fromC(message.sender), setFromC(message.regions, message.region_count));
}

// The C API delivers one event at a time on a connection, so the arguments' memory can be reused.
class Callbacks final : public Listener {
public:
    Callbacks(Connection &connection, FederateAmbassador &federate)
        : connection_(connection), federate_(federate) {}

    void deliver(const weft_event &event) override {
        switch (event.kind) {
        case WEFT_EVENT_REFLECT: return reflect(event);
        case WEFT_EVENT_INTERACTION: return receive(event);
        case WEFT_EVENT_GRANT:
            return withTime(event.time, [&](const LogicalTime &time) { federate_.timeAdvanceGrant(time); });
        default: return deliverOccasional(event);
        }
    }

private:
    // Apart from deliver(), so that the frequent events do not pay for this one's large frame.
    __attribute__((noinline)) void deliverOccasional(const weft_event &event) {
        switch (event.kind) {
        case WEFT_EVENT_CONNECTION_LOST: return federate_.connectionLost(text(event.reason));
        case WEFT_EVENT_FEDERATIONS: return reportFederations(event);
        case WEFT_EVENT_SYNC_REGISTERED:
            return federate_.synchronizationPointRegistrationSucceeded(text(event.sync.label));
        case WEFT_EVENT_SYNC_REFUSED:
            return federate_.synchronizationPointRegistrationFailed(
                text(event.sync.label), event.sync.refusal == WEFT_SYNC_LABEL_NOT_UNIQUE
                                            ? SYNCHRONIZATION_POINT_LABEL_NOT_UNIQUE
                                            : SYNCHRONIZATION_SET_MEMBER_NOT_JOINED);
        case WEFT_EVENT_SYNC_ANNOUNCED:
            return federate_.announceSynchronizationPoint(text(event.sync.label), tag(event.sync.tag));
        case WEFT_EVENT_SYNCHRONIZED:
            return federate_.federationSynchronized(text(event.sync.label),
                                                    setFromC(event.sync.failed, event.sync.failed_count));
        case WEFT_EVENT_START_REGISTRATION:
            return federate_.startRegistrationForObjectClass(fromC(event.object_class));
        case WEFT_EVENT_STOP_REGISTRATION:
            return federate_.stopRegistrationForObjectClass(fromC(event.object_class));
        case WEFT_EVENT_INTERACTIONS_ON: return federate_.turnInteractionsOn(fromC(event.interaction_class));
        case WEFT_EVENT_INTERACTIONS_OFF:
            return federate_.turnInteractionsOff(fromC(event.interaction_class));
        case WEFT_EVENT_NAMES_RESERVED:
        case WEFT_EVENT_NAMES_REFUSED: return reportReservation(event);
        case WEFT_EVENT_DISCOVER: return discover(event);
        case WEFT_EVENT_REMOVE: return remove(event);
        case WEFT_EVENT_PROVIDE:
            return federate_.provideAttributeValueUpdate(
                fromC(event.provide.instance), setFromC(event.provide.attributes, event.provide.count),
                tag(event.provide.tag));
        case WEFT_EVENT_REGULATION_ENABLED:
            return withTime(event.time,
                            [&](const LogicalTime &time) { federate_.timeRegulationEnabled(time); });
        case WEFT_EVENT_CONSTRAINED_ENABLED:
            return withTime(event.time,
                            [&](const LogicalTime &time) { federate_.timeConstrainedEnabled(time); });
        case WEFT_EVENT_RETRACT: return federate_.requestRetraction(fromC(event.retraction));
        case WEFT_EVENT_SAVE_INITIATED:
            if (event.save.time.kind == WEFT_TIME_NONE)
                return federate_.initiateFederateSave(text(event.save.label));
            return withTime(event.save.time, [&](const LogicalTime &time) {
                federate_.initiateFederateSave(text(event.save.label), time);
            });
        case WEFT_EVENT_SAVED: return federate_.federationSaved();
        case WEFT_EVENT_NOT_SAVED: return federate_.federationNotSaved(saveFailure(event.save.failure));
        case WEFT_EVENT_SAVE_STATUS: return reportSaveStatus(event);
        case WEFT_EVENT_RESTORE_ACCEPTED:
            return federate_.requestFederationRestoreSucceeded(text(event.save.label));
        case WEFT_EVENT_RESTORE_REFUSED:
            return federate_.requestFederationRestoreFailed(text(event.save.label));
        case WEFT_EVENT_RESTORE_BEGUN: return federate_.federationRestoreBegun();
        case WEFT_EVENT_RESTORE_INITIATED:
            return federate_.initiateFederateRestore(text(event.save.label), fromC(event.save.name),
                                                     fromC(event.save.federate));
        case WEFT_EVENT_RESTORED: return federate_.federationRestored();
        case WEFT_EVENT_NOT_RESTORED:
            return federate_.federationNotRestored(restoreFailure(event.save.failure));
        case WEFT_EVENT_RESTORE_STATUS: return reportRestoreStatus(event);
        case WEFT_EVENT_INTERACTION_TRANSPORTATION_CHANGED:
            return federate_.confirmInteractionTransportationTypeChange(
                fromC(event.transport.interaction_class), fromC(event.transport.transportation));
        case WEFT_EVENT_INTERACTION_TRANSPORTATION:
            return federate_.reportInteractionTransportationType(fromC(event.transport.federate),
                                                                 fromC(event.transport.interaction_class),
                                                                 fromC(event.transport.transportation));
        // This edition has no callback for these.
        case WEFT_EVENT_FEDERATE_LOST:
        case WEFT_EVENT_MEMBERS:
        case WEFT_EVENT_NO_SUCH_FEDERATION:
        case WEFT_EVENT_RESIGNED:
        case WEFT_EVENT_DIRECTED_INTERACTION: return;
        default: return deliverAboutAttributes(event);
        }
    }

    void deliverAboutAttributes(const weft_event &event) {
        const auto &about = event.about;
        const ObjectInstanceHandle instance = fromC(about.instance);
        const AttributeHandleSet attributes = setFromC(about.attributes, about.count);
        switch (event.kind) {
        case WEFT_EVENT_IN_SCOPE: return federate_.attributesInScope(instance, attributes);
        case WEFT_EVENT_OUT_OF_SCOPE: return federate_.attributesOutOfScope(instance, attributes);
        case WEFT_EVENT_UPDATES_ON:
            if (!about.update_rate) return federate_.turnUpdatesOnForObjectInstance(instance, attributes);
            return federate_.turnUpdatesOnForObjectInstance(instance, attributes, text(about.update_rate));
        case WEFT_EVENT_UPDATES_OFF: return federate_.turnUpdatesOffForObjectInstance(instance, attributes);
        case WEFT_EVENT_ATTRIBUTE_TRANSPORTATION_CHANGED:
            return federate_.confirmAttributeTransportationTypeChange(instance, attributes,
                                                                      fromC(about.transportation));
        case WEFT_EVENT_OWNERSHIP_OFFERED:
            return federate_.requestAttributeOwnershipAssumption(instance, attributes, tag(about.tag));
        case WEFT_EVENT_CONFIRM_DIVESTITURE:
            return federate_.requestDivestitureConfirmation(instance, attributes);
        case WEFT_EVENT_OWNERSHIP_ACQUIRED:
            return federate_.attributeOwnershipAcquisitionNotification(instance, attributes, tag(about.tag));
        case WEFT_EVENT_OWNERSHIP_UNAVAILABLE:
            return federate_.attributeOwnershipUnavailable(instance, attributes);
        case WEFT_EVENT_RELEASE_REQUESTED:
            return federate_.requestAttributeOwnershipRelease(instance, attributes, tag(about.tag));
        case WEFT_EVENT_ACQUISITION_CANCELLED:
            return federate_.confirmAttributeOwnershipAcquisitionCancellation(instance, attributes);
        default:
            for (const AttributeHandle &attribute : attributes) answerQuery(event, instance, attribute);
        }
    }

    // This edition's answers are about one attribute each.
    void answerQuery(const weft_event &event, const ObjectInstanceHandle &instance,
                     const AttributeHandle &attribute) {
        switch (event.kind) {
        case WEFT_EVENT_ATTRIBUTE_TRANSPORTATION:
            return federate_.reportAttributeTransportationType(instance, attribute,
                                                               fromC(event.about.transportation));
        case WEFT_EVENT_OWNED_BY_FEDERATE:
            return federate_.informAttributeOwnership(instance, attribute, fromC(event.about.owner));
        case WEFT_EVENT_NOT_OWNED: return federate_.attributeIsNotOwned(instance, attribute);
        case WEFT_EVENT_OWNED_BY_RTI: return federate_.attributeIsOwnedByRTI(instance, attribute);
        default: return;
        }
    }

    // [6.9] The MOM can change the switch at any time. A federate that has just resigned has it off.
    void discover(const weft_event &event) {
        const auto &found = event.discover;
        bool conveyed = false;
        if (weft_get_switch(Call(connection_), WEFT_SWITCH_CONVEY_PRODUCER, &conveyed) == WEFT_OK && conveyed)
            federate_.discoverObjectInstance(fromC(found.instance), fromC(found.object_class),
                                             text(found.name), fromC(found.producer));
        else
            federate_.discoverObjectInstance(fromC(found.instance), fromC(found.object_class),
                                             text(found.name));
    }

    // [6.11, 6.13, 6.15] Calls `callback` with the arguments that choose among a message's three overloads.
    template <class Callback> static void withOrdering(const weft_message_info &message, Callback callback) {
        if (message.time.kind == WEFT_TIME_NONE) return callback();
        withTime(message.time, [&](const LogicalTime &time) {
            if (message.retraction.id == 0)
                callback(time, fromC(message.received_order));
            else
                callback(time, fromC(message.received_order), fromC(message.retraction));
        });
    }

    void reflect(const weft_event &event) {
        const weft_message_info &message = event.message;
        const auto &values = attributes_.fill(event.reflect.values, event.reflect.count);
        withOrdering(message, [&](const auto &...ordering) {
            federate_.reflectAttributeValues(fromC(event.reflect.instance), values, tag(message.tag),
                                             fromC(message.sent_order), fromC(message.transportation),
                                             ordering..., origin<SupplementalReflectInfo>(message));
        });
    }

    void receive(const weft_event &event) {
        const weft_message_info &message = event.message;
        const auto &values = parameters_.fill(event.interaction.values, event.interaction.count);
        withOrdering(message, [&](const auto &...ordering) {
            federate_.receiveInteraction(fromC(event.interaction.interaction_class), values, tag(message.tag),
                                         fromC(message.sent_order), fromC(message.transportation),
                                         ordering..., origin<SupplementalReceiveInfo>(message));
        });
    }

    void remove(const weft_event &event) {
        const weft_message_info &message = event.message;
        withOrdering(message, [&](const auto &...ordering) {
            federate_.removeObjectInstance(fromC(event.removed), tag(message.tag), fromC(message.sent_order),
                                           ordering..., SupplementalRemoveInfo(fromC(message.sender)));
        });
    }

    void reportFederations(const weft_event &event) {
        FederationExecutionInformationVector federations;
        for (size_t i = 0; i < event.federations.count; ++i) {
            const weft_federation_info &federation = event.federations.items[i];
            federations.emplace_back(fromC(federation.name), timeName(federation.time_kind));
        }
        federate_.reportFederationExecutions(federations);
    }

    void reportSaveStatus(const weft_event &event) {
        FederateHandleSaveStatusPairVector statuses;
        for (size_t i = 0; i < event.statuses.count; ++i) {
            const weft_save_status &status = event.statuses.items[i];
            statuses.emplace_back(fromC(status.federate), static_cast<SaveStatus>(status.phase));
        }
        federate_.federationSaveStatusResponse(statuses);
    }

    void reportRestoreStatus(const weft_event &event) {
        FederateRestoreStatusVector statuses;
        for (size_t i = 0; i < event.statuses.count; ++i) {
            const weft_save_status &status = event.statuses.items[i];
            statuses.emplace_back(fromC(status.federate), fromC(status.restored_as),
                                  restoreStatus(status.phase));
        }
        federate_.federationRestoreStatusResponse(statuses);
    }

    void reportReservation(const weft_event &event) {
        const bool reserved = event.kind == WEFT_EVENT_NAMES_RESERVED;
        if (event.names.multiple) {
            const auto names = setFromC(event.names.items, event.names.count);
            if (reserved)
                federate_.multipleObjectInstanceNameReservationSucceeded(names);
            else
                federate_.multipleObjectInstanceNameReservationFailed(names);
        } else if (reserved) {
            federate_.objectInstanceNameReservationSucceeded(text(event.names.items[0]));
        } else {
            federate_.objectInstanceNameReservationFailed(text(event.names.items[0]));
        }
    }

    const std::wstring &text(const char *utf8) {
        assignWide(text_, utf8 ? utf8 : "");
        return text_;
    }

    const VariableLengthData &tag(weft_bytes bytes) {
        VariableLengthDataFriend::borrow(tag_, bytes);
        return tag_;
    }

    Connection &connection_;
    FederateAmbassador &federate_;
    BorrowedValues<AttributeHandle> attributes_;
    BorrowedValues<ParameterHandle> parameters_;
    VariableLengthData tag_;
    std::wstring text_;
};

} // namespace

std::unique_ptr<Listener> newListener(Connection &connection, FederateAmbassador &federate) {
    return std::make_unique<Callbacks>(connection, federate);
}

} // namespace weft::ieee1516e
