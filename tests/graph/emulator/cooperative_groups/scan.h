#ifndef UK_TESTS_EMULATOR_SCAN_H
#define UK_TESTS_EMULATOR_SCAN_H

#include "cooperative_groups.h"

namespace cooperative_groups {
template <typename Type> Type inclusive_scan(const coalesced_group &, Type value) { return value; }
} // namespace cooperative_groups

#endif
