#ifndef TV_CLI_COMMON_SUMMARY_H
#define TV_CLI_COMMON_SUMMARY_H

#include "cli/common/printer.h"
#include "cli/common/session.h"

/* What was checked, with what verdicts, for which chip and by whom. */
void print_summary(printer *out, const session *run);

/* What to tell a user when the chip of some dump had to be assumed. */
extern const char assumed_chip_note[];

#endif
