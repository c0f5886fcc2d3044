/* From reset to main, and back to the emulator with its status. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xE000ED88)
#define FPU_FULL_ACCESS (0xFU << 20)

extern char stack_top[];
void initialise_monitor_handles(void);
int main(void);
void reset(void);

void reset(void)
{
    COPROCESSOR_ACCESS |= FPU_FULL_ACCESS;
    __asm__ volatile("dsb\n\tisb");
    initialise_monitor_handles();
    const int status = main();
    fflush(stdout);
    _Exit(status);
}

static void fault(void)
{
    _Exit(EXIT_FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
