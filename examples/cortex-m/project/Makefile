# For clang: make CC='clang --target=thumbv7m-none-eabi'
CC = arm-none-eabi-gcc
CPU = -mcpu=cortex-m3 -mthumb
CFLAGS = -Os -g -ffunction-sections -fdata-sections
LDFLAGS = -Wl,--gc-sections
LINKER = $(if $(findstring clang,$(CC)),-fuse-ld=lld)

# With STREAM=1, the firmware sends its results. That build needs profctl, so it has its own folder.
OUT = $(if $(STREAM),out/stream,out/plain)

$(OUT)/firmware.bin: $(OUT)/firmware.elf
	arm-none-eabi-objcopy -O binary $< $@

$(OUT)/firmware.elf: $(OUT)/board.o $(OUT)/tests.o $(OUT)/thermostat.o board.ld
	$(CC) $(CPU) $(CFLAGS) $(LINKER) -nostdlib -T board.ld $(LDFLAGS) $(filter %.o,$^) -o $@

$(OUT)/%.o: %.c
	@mkdir -p $(OUT)
	$(CC) $(CPU) $(CFLAGS) -ffreestanding $(if $(STREAM),-DSTREAM) -c $< -o $@
