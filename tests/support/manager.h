/* A federate that speaks the MOM. Values are text, converted to and from the encodings of the standard MIM:
 *
 *     order(m, a, "HLArequestPublications", "");
 *     EXPECT(m, "HLAreportInteractionPublication HLAfederate=a HLAinteractionClassList=Hail,Gossip");
 *
 * A reflection reads "HLAfederate: HLAtimeRegulating=1". Attribute handles are those of class Tanker, and a
 * path shows as its file's name. */
#ifndef WEFT_TESTS_MANAGER_H
#define WEFT_TESTS_MANAGER_H

#include "support/federate.h"

#define FEDERATE_CLASS "HLAmanager.HLAfederate"
#define FEDERATION_CLASS "HLAmanager.HLAfederation"

/* An event_hook. A value that is not exactly of its datatype fails the test. */
bool describe_mom_event(federate *self, const weft_event *event);
federate *join_manager(const char *name);
/* Subscribes to the classes of report, separated by spaces. */
void subscribe_reports(federate *self, const char *classes);
/* Publishes and sends a MOM interaction about `target`, or with NULL about nobody. */
void order(federate *self, const federate *target, const char *class_name, const char *values);
/* A region that holds only `subject` in the dimension HLAfederate. */
weft_region region_around(federate *self, const federate *subject);
/* The whole of the last text that came, with '?' for what is not ASCII. */
const char *last_mom_text(void);

#endif
