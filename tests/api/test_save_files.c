/* Saves on disk: where they go, and which are refused. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/saving.h"

enum { FORMAT_OFFSET = 8 };

static size_t count_files(const char *pattern) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s/weft/%s", scene.directory, pattern);
    glob_t found;
    size_t count = glob(path, 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static off_t size_of(const char *label) {
    struct stat about;
    CHECK(stat(save_path(label), &about) == 0);
    return about.st_size;
}

static void add_to_byte(const char *label, off_t offset, int amount) {
    int file = open(save_path(label), O_RDWR | O_CLOEXEC);
    unsigned char byte;
    CHECK(file >= 0 && pread(file, &byte, 1, offset) == 1);
    byte = (unsigned char)(byte + amount);
    CHECK(pwrite(file, &byte, 1, offset) == 1 && close(file) == 0);
}

static void expect_refusal(federate *self, const char *label, const char *pattern) {
    OK(weft_request_restore(self->rti, label));
    EXPECT(self, pattern);
}

SCENARIO(a_missing_or_damaged_save_is_refused_with_the_cause) {
    federate *a = join("a");
    expect_refusal(a, "dawn", "restore refused dawn: there is no save \"dawn\" at */dawn.weftsave*");
    save_all(ALL(a), "dawn");
    off_t size = size_of("dawn");
    const struct {
        off_t offset;
        const char *cause;
    } changes[] = {{0, "*refused*is not a save*"},
                   {FORMAT_OFFSET, "*refused*is in format 2, and this release reads format 1"},
                   {size / 2, "*refused*checksum does not match"},
                   {size - 1, "*refused*checksum does not match"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        add_to_byte("dawn", changes[i].offset, 1);
        expect_refusal(a, "dawn", changes[i].cause);
        add_to_byte("dawn", changes[i].offset, -1);
    }
    restore_all(ALL(a), "dawn");
    CHECK(truncate(save_path("dawn"), size - 8) == 0);
    expect_refusal(a, "dawn", "*refused*cut short*");
    CHECK(truncate(save_path("dawn"), 0) == 0);
    expect_refusal(a, "dawn", "*refused*is not a save*");
}

static federate *start_anew(federate *last) {
    OK(weft_resign(last->rti, WEFT_RESIGN_NO_ACTION));
    OK(weft_destroy_federation(last->rti, FEDERATION));
    return join("a");
}

SCENARIO(a_save_of_other_modules_or_another_kind_of_time_is_refused) {
    federate *a = join("a");
    save_all(ALL(a), "dawn");
    scene.time_kind = WEFT_TIME_INTEGER64;
    a = start_anew(a);
    scene.time_kind = WEFT_TIME_FLOAT64;
    expect_refusal(a, "dawn", "*refused*does not fit*made on HLAfloat64Time");
    scene.modules = (const char *[]){MODULE("ferries"), NULL};
    a = start_anew(a);
    expect_refusal(a, "dawn", "*refused*does not fit*other FOM modules*");
}

SCENARIO(a_failed_write_leaves_the_earlier_save) {
    federate *a = join("a");
    publish_interaction(a, "Hail");
    save_all(ALL(a), "dawn");
    OK(weft_unpublish_interaction(a->rti, interaction_class(a, "Hail")));
    rlim_t half = (rlim_t)size_of("dawn") / 2;
    CHECK(prlimit(scene.coordinator->pid, RLIMIT_FSIZE, &(struct rlimit){half, half}, NULL) == 0);
    start_save(ALL(a), "dawn");
    complete_save(ALL(a));
    EXPECT(a, "not saved dawn (rti unable): cannot write *dawn.weftsave*");
    CHECK(count_files("saves/*/*") == 1);
    restore_all(ALL(a), "dawn");
    OK(interact(a, "Hail", "", NULL));
}

SCENARIO(odd_labels_stay_inside_the_directory_and_apart) {
    char long_labels[2][1000] = {{0}};
    for (int i = 0; i < 2; i++) {
        memset(long_labels[i], '/', sizeof *long_labels - 2);
        long_labels[i][sizeof *long_labels - 2] = (char)('a' + i);
    }
    const char *const labels[] = {"../x",  "../../x", "..",           ".",           "%2E", "a/b",
                                  "a b\n", "Ærø ⚓",   long_labels[0], long_labels[1]};
    federate *a = join("a");
    for (size_t i = 0; i < COUNT_OF(labels); i++) save_all(ALL(a), labels[i]);
    CHECK(count_files("*") == 1 && count_files("saves/*") == 1);
    CHECK(count_files("saves/" FEDERATION "/*.weftsave") == COUNT_OF(labels));
    restore_all(ALL(a), "../x");
    restore_all(ALL(a), "Ærø ⚓");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_missing_or_damaged_save_is_refused_with_the_cause),
        TEST(a_save_of_other_modules_or_another_kind_of_time_is_refused),
        TEST(a_failed_write_leaves_the_earlier_save),
        TEST(odd_labels_stay_inside_the_directory_and_apart),
    };
    return RUN_OVER("auto", tests);
}
