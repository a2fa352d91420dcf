#include "infer/infer.h"

void uk_infer(uk_diagnosis *diagnosis) { (void)diagnosis; }
