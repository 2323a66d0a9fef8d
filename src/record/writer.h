/* Writing a recording. What is written becomes durable, all together, at the next commit. */
#ifndef WEFT_RECORD_WRITER_H
#define WEFT_RECORD_WRITER_H

#include "record/format.h"

typedef struct weft_writer weft_writer;

/* Fails if the file exists, unless it may be replaced. */
weft_status weft_writer_create(const char *path, bool replace, const char *federation,
                               weft_time_kind time_kind, weft_writer **writer);
weft_status weft_writer_add_module(weft_writer *writer, const weft_recorded_module *module);
/* Adds the classes and members that the file lacks. */
weft_status weft_writer_add_model(weft_writer *writer, const weft_fom *fom);
weft_status weft_writer_add_federate(weft_writer *writer, uint32_t id, const char *name, const char *type);
weft_status weft_writer_add_event(weft_writer *writer, const weft_recorded *event);
weft_status weft_writer_commit(weft_writer *writer);
/* Commits, and marks the recording as ended. */
weft_status weft_writer_finish(weft_writer *writer);
/* Drops what was not committed. */
void weft_writer_close(weft_writer *writer);

#endif
