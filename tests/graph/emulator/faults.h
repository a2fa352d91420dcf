/* Makes the emulated device fail. */
#ifndef UK_TESTS_EMULATOR_FAULTS_H
#define UK_TESTS_EMULATOR_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The call of this number from now, counting from 1, fails; 0 for none. Returns whether the last such call was made. */
bool emulator_fail_call(int number);
/* Larger allocations on the device fail. */
void emulator_limit_memory(size_t size);
/* Without a driver, asking for the current device fails. */
void emulator_set_driver(bool present);
/* Makes a device current on this thread, and returns the one that was. */
int emulator_switch_device(int device);
/* How many blocks and streams exist. */
int emulator_resources(void);

#ifdef __cplusplus
}
#endif

#endif
