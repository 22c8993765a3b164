#include "code.h"

#include "runtime-gpu/abi.h"
#include "simulator/waves/schedule.h"

#include <elf.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Object.h>
#include <stdio.h>
#include <stdlib.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

typedef struct bytes {
  const char *start;
  size_t size;
} bytes;

/* Both take nothing once the bytes have run out. */
static bytes take(bytes *from, uint64_t size) {
  bytes taken = {from->start, size <= from->size ? size : 0};
  *from = (bytes){from->start + taken.size, size <= from->size ? from->size - size : 0};
  return taken;
}

static uint64_t take_number(bytes *from) {
  uint64_t number = 0;
  bytes taken = take(from, sizeof number);
  memcpy(&number, taken.start, taken.size);
  return number;
}

static bool starts_with(bytes image, const char *magic) {
  return image.size >= strlen(magic) && strncmp(image.start, magic, strlen(magic)) == 0;
}

/* The first AMDGPU entry of a bundle, which lists each one's offset, size and name. */
static bytes unbundle(bytes bundle) {
  bytes index = bundle;
  take(&index, strlen(BUNDLE_MAGIC));
  for (uint64_t count = take_number(&index); count && index.size; count--) {
    bytes rest = bundle;
    take(&rest, take_number(&index));
    bytes entry = take(&rest, take_number(&index));
    bytes name = take(&index, take_number(&index));
    if (g_strstr_len(name.start, (gssize)name.size, "amdgcn"))
      return entry;
  }
  return (bytes){0};
}

static bytes ir_section(bytes object) {
  Elf64_Ehdr header;
  if (!starts_with(object, ELFMAG) || object.size < sizeof header)
    return (bytes){0};
  /* The linker puts the section headers last. */
  memcpy(&header, object.start, sizeof header);
  size_t size = MIN(object.size, header.e_shoff + (size_t)header.e_shnum * header.e_shentsize);

  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(object.start, size, "", false);
  char *error = NULL;
  LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &error);
  LLVMSectionIteratorRef section = binary ? LLVMObjectFileCopySectionIterator(binary) : NULL;
  bytes found = {0};
  for (; section && !LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
       LLVMMoveToNextSection(section))
    if (g_strcmp0(LLVMGetSectionName(section), GT_IR_SECTION) == 0)
      found = (bytes){LLVMGetSectionContents(section), LLVMGetSectionSize(section)};
  LLVMDisposeSectionIterator(section);
  LLVMDisposeBinary(binary);
  LLVMDisposeMessage(error);
  LLVMDisposeMemoryBuffer(buffer);
  return found;
}

/* Relocatable device code has a piece for each source file. */
static LLVMModuleRef link_pieces(LLVMContextRef context, bytes section) {
  LLVMModuleRef whole = LLVMModuleCreateWithNameInContext("", context);
  while (section.size) {
    bytes piece = take(&section, take_number(&section));
    take(&section, -piece.size % sizeof(uint64_t));
    gt_parse_error error = {0};
    LLVMModuleRef module =
        piece.size ? gt_parse_module(context, "", piece.start, piece.size, NULL, &error) : NULL;
    free(error.message);
    if (!module || LLVMLinkModules2(whole, module)) {
      LLVMDisposeModule(whole);
      return NULL;
    }
  }
  return whole;
}

static void check(LLVMErrorRef error) {
  if (error)
    gt_fail("gputoken: error: the simulator cannot compile the device code: %s",
            LLVMGetErrorMessage(error));
}

/* Without optimization, most programs start several times sooner, and long kernels run slower. */
static LLVMOrcLLJITBuilderRef choose_jit(void) {
  if (!gt_read_schedule().compiles_quickly)
    return NULL;
  char *triple = LLVMGetDefaultTargetTriple();
  char *processor = LLVMGetHostCPUName();
  char *features = LLVMGetHostCPUFeatures();
  LLVMTargetRef target = NULL;
  LLVMGetTargetFromTriple(triple, &target, NULL);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, processor, features, LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMDisposeMessage(triple);
  LLVMDisposeMessage(processor);
  LLVMDisposeMessage(features);
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
  return builder;
}

static bytes ir_of(bytes object) {
  return ir_section(starts_with(object, BUNDLE_MAGIC) ? unbundle(object) : object);
}

bool gt_has_ir(const char *image) { return ir_of((bytes){image, SIZE_MAX}).size; }

gt_code *gt_load_code(const char *image, size_t size, char **problem) {
  bytes object = {image, size};
  bytes section = ir_of(object);
  if (!section.size) {
    *problem =
        g_strdup(starts_with(object, "CCOB")
                     ? "the simulator cannot read a compressed bundle; drop --offload-compress"
                     : "this is not a code object with IR for the simulator; build it with "
                       "gputoken's --simulate");
    return NULL;
  }

  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  gt_code *code = g_new0(gt_code, 1);
  check(LLVMOrcCreateLLJIT(&code->jit, choose_jit()));
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = link_pieces(context, section);
  *problem = module ? gt_retarget(module, LLVMOrcLLJITGetTripleString(code->jit),
                                  LLVMOrcLLJITGetDataLayoutStr(code->jit), &code->contents)
                    : g_strdup("the code object's IR is damaged");
  if (*problem) {
    LLVMContextDispose(context);
    gt_unload_code(code);
    return NULL;
  }
  LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  check(LLVMOrcLLJITAddLLVMIRModule(code->jit, LLVMOrcLLJITGetMainJITDylib(code->jit),
                                    LLVMOrcCreateNewThreadSafeModule(module, shared)));
  LLVMOrcDisposeThreadSafeContext(shared);
  return code;
}

void gt_unload_code(gt_code *code) {
  check(LLVMOrcDisposeLLJIT(code->jit));
  gt_clear_contents(&code->contents);
  g_free(code);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the JIT gives addresses as integers */

gt_kernel *gt_find_kernel(gt_code *code, const char *name) {
  gt_kernel *kernel = g_hash_table_lookup(code->contents.kernels, name);
  if (kernel && !kernel->entry) {
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(code->jit, &address, kernel->entry_name));
    kernel->entry = (void (*)(const void *))address;
    kernel->code = code;
  }
  return kernel;
}

gt_variable *gt_find_variable(gt_code *code, const char *name) {
  gt_variable *variable = g_hash_table_lookup(code->contents.variables, name);
  if (variable && !variable->address) {
    LLVMOrcExecutorAddress address = 0;
    if (!variable->exported)
      return NULL;
    check(LLVMOrcLLJITLookup(code->jit, &address, name));
    variable->address = (void *)address;
  }
  return variable;
}

/* NOLINTEND(performance-no-int-to-ptr) */
