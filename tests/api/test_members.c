/* HLA 4's additions around joining: credentials, the list of members, and normalized handles. */
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "api/by_name.h"

static unsigned free_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK(probe >= 0 && bind(probe, (struct sockaddr *)&address, size) == 0);
    CHECK(getsockname(probe, (struct sockaddr *)&address, &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

static weft_status connect_with(const char *settings, const char *secret, weft_rti **rti) {
    return weft_connect(&(weft_connect_options){.settings = settings, .secret = secret}, rti);
}

SCENARIO(credentials_take_the_place_of_the_settings_secret) {
    child *init = command_start("'%s' serve --init --address 127.0.0.1:%u", WEFT_COMMAND, free_port());
    CHECK_THAT(child_status(init) == 0, "%s", command_output(init));
    coordinator_start("");
    char path[128], secret[256];
    (void)snprintf(path, sizeof path, "%s/weft/secret", scene.directory);
    CHECK(sscanf(file_text(path), "%255s", secret) == 1);

    weft_rti *rti;
    REFUSED(connect_with("", "guess", &rti), UNAUTHORIZED, "secret");
    REFUSED(connect_with("secret=guess", NULL, &rti), CONNECTION_FAILED, "secret");
    OK(connect_with("secret=guess", secret, &rti));
    OK(weft_join(rti, FEDERATION, &(weft_join_options){.create = &(weft_create_options){scene.modules}},
                 NULL));
    weft_close(rti);
}

SCENARIO(members_are_listed_without_joining) {
    federate *outsider = federate_connect("outsider", (federate_options){0});
    OK(weft_list_members(outsider->rti, FEDERATION));
    EXPECT(outsider, "no federation Harbour");
    federate *a = join("a"), *pilot = federate_connect("pilot", (federate_options){0});
    OK(weft_join(pilot->rti, FEDERATION, &(weft_join_options){.name = "pilot", .type = "tug"}, NULL));
    OK(weft_list_members(outsider->rti, FEDERATION));
    EXPECT(outsider, "members of Harbour a:* pilot:tug");
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    OK(weft_list_members(pilot->rti, FEDERATION));
    EXPECT(pilot, "members of Harbour pilot:tug");
    OK(weft_resign(pilot->rti, WEFT_RESIGN_NO_ACTION));
    OK(weft_list_members(outsider->rti, FEDERATION));
    EXPECT(outsider, "members of Harbour");
}

/* Both federates get one value for the first handle, and another for the second. */
#define CHECK_NORMALIZED(service, first, second)                                                             \
    do {                                                                                                     \
        uint64_t here, there, other;                                                                         \
        OK(service(a->rti, first, &here));                                                                   \
        OK(service(b->rti, first, &there));                                                                  \
        OK(service(a->rti, second, &other));                                                                 \
        CHECK(here == there && here != other);                                                               \
    } while (0)

SCENARIO(normalized_handles_are_distinct_and_the_same_everywhere) {
    federate *a = join("a"), *b = join("b");
    publish(a, "Ship", "Cargo");
    subscribe(b, "Ship", "Cargo");
    weft_instance argo = register_named(a, "Ship", "Argo"), bounty = register_named(a, "Ship", "Bounty");
    EXPECT(b, "discover Argo as Ship");
    CHECK_NORMALIZED(weft_normalize_instance, argo, bounty);
    CHECK_NORMALIZED(weft_normalize_object_class, object_class(a, "Ship"), object_class(a, "Buoy"));
    CHECK_NORMALIZED(weft_normalize_interaction_class, interaction_class(a, "Hail"),
                     interaction_class(a, "Gossip"));
    CHECK_NORMALIZED(weft_normalize_service_group, WEFT_GROUP_SUPPORT, WEFT_GROUP_TIME);

    uint64_t value, bound;
    OK(weft_normalize_service_group(a->rti, WEFT_GROUP_SUPPORT, &value));
    OK(weft_dimension_upper_bound(a->rti, dimension(a, "HLAserviceGroup"), &bound));
    CHECK(value < bound);
    REFUSED(weft_normalize_service_group(a->rti, (weft_service_group)7, &value), INVALID_SERVICE_GROUP);
    REFUSED(weft_normalize_object_class(a->rti, (weft_object_class){999}, &value),
            INVALID_OBJECT_CLASS_HANDLE);
    REFUSED(weft_normalize_interaction_class(a->rti, (weft_interaction_class){999}, &value),
            INVALID_INTERACTION_CLASS_HANDLE);
    REFUSED(weft_normalize_instance(a->rti, (weft_instance){77}, &value), OBJECT_INSTANCE_NOT_KNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(credentials_take_the_place_of_the_settings_secret),
        TEST(members_are_listed_without_joining),
        TEST(normalized_handles_are_distinct_and_the_same_everywhere),
    };
    return RUN_OVER("auto", tests);
}
