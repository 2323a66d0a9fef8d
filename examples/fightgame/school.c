#include "school.h"

#include <stdio.h>
#include <string.h>

const char *const student_names[STUDENT_COUNT] = {"Ada",  "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus",
                                                  "Hana", "Ivo", "Jo",   "Kim", "Leo", "Mia", "Ned",
                                                  "Oda",  "Pia", "Quin", "Rex", "Sam", "Tess"};
const char *const side_names[] = {"Red", "Blue", "between teams", "gone home"};

school open_school(side us, uint64_t seed) {
    school yard = {.us = us, .them = us == RED ? BLUE : RED, .random_state = 2 * seed + us};
    for (unsigned i = 0; i < STUDENT_COUNT; i++)
        yard.students[i] = (student){
            .name = student_names[i],
            .values = {[LUNCH_MONEY] = FIRST_LUNCH_MONEY, [CLEANLINESS] = FIRST_CLEANLINESS},
            .owned = i / TEAM_SIZE == us ? ALL_ATTRIBUTES : 0,
        };
    return yard;
}

/* A generator of our own, because rand() differs between C libraries. */
uint32_t roll(school *yard, uint32_t bound) {
    yard->random_state = yard->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((yard->random_state >> 32) * bound >> 32);
}

/* No attribute is left unowned, so what we do not own, they do. */
side side_of(const school *yard, const student *who) {
    if (!who->instance.id) return GONE_HOME;
    if (who->owned == ALL_ATTRIBUTES) return yard->us;
    return who->owned ? BETWEEN_TEAMS : yard->them;
}

uint32_t head_count(school *yard, side which) {
    uint32_t count = 0;
    EACH_STUDENT (each, yard) count += side_of(yard, each) == which;
    return count;
}

student *pick_student(school *yard, side which) {
    uint32_t skip = roll(yard, head_count(yard, which));
    EACH_STUDENT (each, yard)
        if (side_of(yard, each) == which && skip-- == 0) return each;
    return NULL;
}

student *student_named(school *yard, const char *name) {
    EACH_STUDENT (each, yard)
        if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

student *student_with(school *yard, weft_instance instance) {
    EACH_STUDENT (each, yard)
        if (instance.id && each->instance.id == instance.id) return each;
    return NULL;
}

bool fight_is_over(school *yard) {
    if (head_count(yard, BETWEEN_TEAMS)) return false;
    if (!head_count(yard, RED) || !head_count(yard, BLUE)) return true;
    EACH_STUDENT (each, yard)
        if (each->instance.id && (each->values[LUNCH_MONEY] || each->values[AMMO_AMOUNT])) return false;
    return true;
}

void print_outcome(school *yard) {
    puts("\nStudent  Money  Mud  Cleanliness  Team");
    EACH_STUDENT (each, yard)
        printf("%-7s%7u%5u%13u  %s\n", each->name, each->values[LUNCH_MONEY], each->values[AMMO_AMOUNT],
               each->values[CLEANLINESS], side_names[side_of(yard, each)]);
    uint32_t red = head_count(yard, RED), blue = head_count(yard, BLUE);
    printf("\nRed %u, Blue %u: %s wins.\n", red, blue,
           red == blue ? "nobody" : side_names[red > blue ? RED : BLUE]);
}
