/* Replaces what only a GPU can do by calls into the simulator. What it has no model for becomes an
 * error that names it, raised if a lane ever gets there. */
#include "retarget.h"

#include "passes/support/pass.h"

/* Marks a call whose first argument is its point. */
#define WAITS "gputoken-waits"
enum { NO_OPERAND = -1 };

static const struct {
  const char *name; /* after "llvm.amdgcn.", and before any overloaded types */
  gt_wave_operation operation;
  int value, selector;
} wave_intrinsics[] = {
    {"ballot", GT_WAVE_BALLOT, 0, NO_OPERAND},
    {"readfirstlane", GT_WAVE_FIRST, 0, NO_OPERAND},
    {"readlane", GT_WAVE_READ, 0, 1},
    {"ds.bpermute", GT_WAVE_PULL, 1, 0},
    {"ds.permute", GT_WAVE_PUSH, 1, 0},
    {"s.barrier", GT_WAVE_BARRIER, NO_OPERAND, NO_OPERAND},
    {"wave.barrier", GT_WAVE_SYNC, NO_OPERAND, NO_OPERAND},
    {"s.sleep", GT_WAVE_SLEEP, NO_OPERAND, NO_OPERAND},
};

/* They steer the hardware's timing and change no result. */
static const char *const hints[] = {
    "s.waitcnt", "s.nop",          "s.setprio",          "sched.barrier", "sched.group.barrier",
    "iglp.opt",  "buffer.wbinvl1", "buffer.wbinvl1.vol", "s.dcache.inv",  NULL};

LLVMValueRef gt_host_address(LLVMContextRef context, uintptr_t address, unsigned address_space) {
  return LLVMConstIntToPtr(LLVMConstInt(LLVMInt64TypeInContext(context), address, false),
                           LLVMPointerTypeInContext(context, address_space));
}

LLVMValueRef gt_build_host_call(LLVMBuilderRef builder, gt_function *function, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count) {
  return LLVMBuildCall2(builder, gt_function_type(result, arguments, count),
                        gt_host_address(LLVMGetTypeContext(result), (uintptr_t)function, 0),
                        arguments, count, "");
}

static LLVMValueRef mark_waiting(LLVMValueRef call) {
  LLVMAddCallSiteAttribute(
      call, GT_FUNCTION_INDEX,
      LLVMCreateStringAttribute(LLVMGetValueContext(call), WAITS, strlen(WAITS), "", 0));
  return call;
}

LLVMValueRef gt_build_wave_call(LLVMBuilderRef builder, gt_wave_operation operation,
                                LLVMValueRef value, LLVMValueRef selector) {
  LLVMContextRef context = LLVMGetBuilderContext(builder);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
  LLVMValueRef arguments[] = {LLVMConstNull(i32), LLVMConstInt(i32, operation, false),
                              value ? gt_coerce(builder, value, i64) : LLVMConstNull(i64),
                              selector ? gt_coerce(builder, selector, i64) : LLVMConstNull(i64)};
  return mark_waiting(gt_build_host_call(builder, (gt_function *)gt_sim_wave, i64, arguments,
                                         G_N_ELEMENTS(arguments)));
}

bool gt_is_wave_call(LLVMValueRef instruction) {
  return gt_is_call(instruction) &&
         LLVMGetCallSiteStringAttribute(instruction, GT_FUNCTION_INDEX, WAITS, strlen(WAITS));
}

static bool has_value(LLVMValueRef call) {
  return LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
}

static void stop(LLVMBuilderRef builder, LLVMValueRef call, const char *reason) {
  LLVMModuleRef module = LLVMGetGlobalParent(gt_function_of(call));
  gputoken_diagnostic where = gt_locate(module, call, NULL);
  g_autofree char *place =
      where.line ? g_strdup_printf("%s:%u", where.file, where.line) : g_strdup("gputoken");
  LLVMValueRef arguments[] = {LLVMBuildGlobalString(builder, place, ""),
                              LLVMBuildGlobalString(builder, reason, "")};
  gt_build_host_call(builder, (gt_function *)gt_sim_stop,
                     LLVMVoidTypeInContext(LLVMGetModuleContext(module)), arguments, 2);
  gt_replace_call(call, has_value(call) ? LLVMGetPoison(LLVMTypeOf(call)) : NULL);
}

static void stop_lacking(LLVMBuilderRef builder, LLVMValueRef call, const char *kind,
                         const char *name) {
  g_autofree char *reason =
      g_strdup_printf("uses the %s '%s', which the simulator lacks", kind, name);
  stop(builder, call, reason);
}

/* Values cross between lanes as integers of up to 64 bits. NULL for a type that is wider. */
static LLVMTypeRef carrier_type(LLVMValueRef value, LLVMModuleRef module) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), type);
  if (gt_is_pointer(type))
    return type;
  return bits <= 64 ? LLVMIntTypeInContext(LLVMGetModuleContext(module), bits) : NULL;
}

static bool lower_wave_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *name) {
  LLVMModuleRef module = LLVMGetGlobalParent(gt_function_of(call));
  for (size_t i = 0; i < G_N_ELEMENTS(wave_intrinsics); i++) {
    if (strcmp(name, wave_intrinsics[i].name) != 0)
      continue;
    if (wave_intrinsics[i].value == NO_OPERAND) {
      gt_build_wave_call(builder, wave_intrinsics[i].operation, NULL, NULL);
      gt_replace_call(call, NULL);
      return true;
    }
    LLVMValueRef value = LLVMGetOperand(call, (unsigned)wave_intrinsics[i].value);
    if (!carrier_type(value, module))
      return false;
    int selector = wave_intrinsics[i].selector;
    LLVMValueRef result = gt_build_wave_call(
        builder, wave_intrinsics[i].operation,
        LLVMBuildBitCast(builder, value, carrier_type(value, module), ""),
        selector == NO_OPERAND ? NULL : LLVMGetOperand(call, (unsigned)selector));
    result = gt_coerce(builder, result, carrier_type(call, module));
    gt_replace_call(call, LLVMBuildBitCast(builder, result, LLVMTypeOf(call), ""));
    return true;
  }
  return false;
}

/* The older spelling of a ballot: a comparison with LLVM's own predicate. */
static bool lower_comparison(LLVMBuilderRef builder, LLVMValueRef call, const char *name) {
  if (strcmp(name, "icmp") != 0 && strcmp(name, "fcmp") != 0)
    return false;
  unsigned predicate = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
  LLVMValueRef left = LLVMGetOperand(call, 0);
  LLVMValueRef right = LLVMGetOperand(call, 1);
  LLVMValueRef vote = *name == 'i' ? LLVMBuildICmp(builder, predicate, left, right, "")
                                   : LLVMBuildFCmp(builder, predicate, left, right, "");
  gt_replace_call(call, gt_coerce(builder, gt_build_wave_call(builder, GT_WAVE_BALLOT, vote, NULL),
                                  LLVMTypeOf(call)));
  return true;
}

static LLVMTypeRef widened(LLVMTypeRef type) {
  LLVMContextRef context = LLVMGetTypeContext(type);
  return type == LLVMInt1TypeInContext(context) ? LLVMInt32TypeInContext(context) : type;
}

static bool lower_by_model(LLVMBuilderRef builder, LLVMValueRef call, const char *full_name) {
  gt_function *move = gt_lane_move_model(full_name);
  gt_function *model = move ? move : gt_intrinsic_model(full_name);
  if (!model)
    return false;
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  if (move)
    g_ptr_array_add(arguments, LLVMConstNull(LLVMInt32TypeInContext(LLVMGetValueContext(call))));
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    g_ptr_array_add(arguments, gt_coerce(builder, argument, widened(LLVMTypeOf(argument))));
  }
  LLVMValueRef result = gt_build_host_call(builder, model, widened(LLVMTypeOf(call)),
                                           (LLVMValueRef *)arguments->pdata, arguments->len);
  if (move)
    mark_waiting(result);
  gt_replace_call(call, has_value(call) ? gt_coerce(builder, result, LLVMTypeOf(call)) : NULL);
  return true;
}

static void lower_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef callee) {
  static const char amdgcn[] = "llvm.amdgcn.";
  static const char *const needs_the_gpu[] = {"llvm.read_register", "llvm.write_register",
                                              "llvm.read_volatile_register", "llvm.va_start", NULL};
  size_t length = 0;
  const char *name = LLVMGetIntrinsicID(callee)
                         ? LLVMIntrinsicGetName(LLVMGetIntrinsicID(callee), &length)
                         : amdgcn;
  if (strcmp(name, "llvm.trap") == 0 || strcmp(name, "llvm.debugtrap") == 0 ||
      strcmp(name, "llvm.ubsantrap") == 0) {
    stop(builder, call, "trapped");
    return;
  }
  if (lower_by_model(builder, call, gt_name_of(callee)))
    return;
  if (!g_str_has_prefix(name, amdgcn) && !g_strv_contains(needs_the_gpu, name))
    return;

  const char *own = g_str_has_prefix(name, amdgcn) ? name + strlen(amdgcn) : name;
  if (g_strv_contains(hints, own))
    gt_replace_call(call, NULL);
  else if (!lower_wave_intrinsic(builder, call, own) && !lower_comparison(builder, call, own))
    stop_lacking(builder, call, "intrinsic", gt_name_of(callee));
}

/* rocPRIM writes one load or store, and a wait, to pass the caches or to move 16 bytes at once. */
static bool lower_access(LLVMBuilderRef builder, LLVMValueRef call, const char *text) {
  static const struct {
    const char *suffix;
    unsigned bytes;
  } widths[] = {{"byte", 1},    {"ubyte", 1},  {"sbyte", 1},    {"short", 2},
                {"ushort", 2},  {"sshort", 2}, {"dword", 4},    {"b32", 4},
                {"dwordx2", 8}, {"b64", 8},    {"dwordx4", 16}, {"b128", 16}};
  g_autoptr(GRegex) access = g_regex_new(
      "^(?:flat|global|ds)_(?:load|read|store|write)_(\\w+) \\$0, \\$1(?!.*offset)[\\w :\\t]*"
      "(?:\\n\\s*s_wait.*)?$",
      0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(access, text, 0, &match) || LLVMGetNumArgOperands(call) < 2U - has_value(call))
    return false;
  g_autofree char *suffix = g_match_info_fetch(match, 1);
  unsigned bytes = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
    if (strcmp(suffix, widths[i].suffix) == 0)
      bytes = widths[i].bytes;
  LLVMValueRef data = has_value(call) ? call : LLVMGetOperand(call, 1);
  if (!bytes || !gt_is_integer(LLVMTypeOf(data)))
    return false;

  /* A loop around a load may be waiting for another wave, so the wave gives up its turn. */
  gt_build_wave_call(builder, has_value(call) ? GT_WAVE_SLEEP : GT_WAVE_SYNC, NULL, NULL);
  LLVMContextRef context = LLVMGetValueContext(call);
  LLVMTypeRef wide = LLVMInt128TypeInContext(context);
  LLVMValueRef arguments[] = {
      gt_coerce(builder, LLVMGetOperand(call, 0), LLVMInt64TypeInContext(context)),
      LLVMConstInt(LLVMInt32TypeInContext(context), bytes, false),
      has_value(call) ? NULL : gt_coerce(builder, data, wide)};
  if (!has_value(call)) {
    gt_build_host_call(builder, (gt_function *)gt_sim_store, LLVMTypeOf(call), arguments, 3);
    gt_replace_call(call, NULL);
    return true;
  }
  LLVMValueRef loaded = gt_build_host_call(builder, (gt_function *)gt_sim_load, wide, arguments, 2);
  loaded = gt_coerce(builder, loaded, LLVMIntTypeInContext(context, 8 * bytes));
  gt_replace_call(call, LLVMBuildIntCast2(builder, loaded, LLVMTypeOf(call), *suffix == 's', ""));
  return true;
}

/* Assembly with no instruction in it is only there to stop the optimizer, and a wait changes no
 * result here. */
static void lower_assembly(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef assembly) {
  size_t length = 0;
  const char *chars = LLVMGetInlineAsmAsmString(assembly, &length);
  g_autofree char *text = g_strstrip(g_strndup(length ? chars : "", length));
  bool empty =
      !*text || ((*text == ';' || g_str_has_prefix(text, "s_wait")) && !strchr(text, '\n'));
  if (empty && !has_value(call))
    gt_replace_call(call, NULL);
  else if (empty && LLVMGetNumArgOperands(call) == 1 &&
           LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call))
    gt_replace_call(call, LLVMGetOperand(call, 0));
  else if (!lower_access(builder, call, text))
    stop_lacking(builder, call, "inline assembly", text);
}

/* The points that convergence.c numbers take the place of convergence tokens. */
static void drop_convergence_tokens(LLVMValueRef function) {
  GT_FOR_CALLS (call, function) {
    gt_drop_convergence_bundle(call);
  }
  GT_FOR_CALLS (call, function) {
    if (g_str_has_prefix(gt_name_of(LLVMGetCalledValue(call)), "llvm.experimental.convergence."))
      LLVMInstructionEraseFromParent(call);
  }
}

void gt_lower_intrinsics(LLVMModuleRef module) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GT_FOR_FUNCTIONS (function, module) {
    drop_convergence_tokens(function);
    GT_FOR_CALLS (call, function) {
      LLVMValueRef callee = gt_callee(call);
      gt_build_before(builder, call);
      if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        lower_assembly(builder, call, LLVMGetCalledValue(call));
      else if (callee && g_str_has_prefix(gt_name_of(callee), "llvm."))
        lower_intrinsic(builder, call, callee);
      else if (callee && LLVMIsDeclaration(callee))
        stop_lacking(builder, call, "undefined function", gt_name_of(callee));
    }
  }
}
