// The plugin for clang, opt, llc and lld: it lets the pipeline in wherever each has a hook.
#include "hand_over.h"
#include "passes/pipeline.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <glib.h>

extern "C" {
#include "passes/support/diagnostics.h"
}

using namespace llvm;

namespace {

// opt and llc stop at the first error, so a problem and its notes go out as one message.
struct Messages {
  SmallVector<std::pair<DiagnosticSeverity, std::string>> All;

  static void add(const gputoken_diagnostic *Diagnostic, void *Self) {
    auto &All = static_cast<Messages *>(Self)->All;
    bool IsNote = Diagnostic->severity == GPUTOKEN_NOTE && !All.empty();
    g_autofree char *Text = gt_format_diagnostic(Diagnostic, IsNote ? "note" : nullptr);
    if (IsNote)
      All.back().second += std::string("\n") + Text;
    else
      All.emplace_back(Diagnostic->severity == GPUTOKEN_ERROR ? DS_Error : DS_Warning, Text);
  }
};

struct Gputoken : PassInfoMixin<Gputoken> {
  gt_hook Hook = GT_BEFORE_OPTIMIZER;
  std::string Pass, Options;

  explicit Gputoken(gt_hook Hook) : Hook(Hook) {}
  Gputoken(StringRef Pass, StringRef Options) : Pass(Pass), Options(Options) {}

  bool runOn(Module &M) const {
    // Messages and textual IR name the module, and the user knows only its source.
    if (StringRef(M.getModuleIdentifier()).ends_with("/" GT_STEP_BITCODE))
      M.setModuleIdentifier(M.getSourceFileName());
    Messages Found;
    gputoken_options *Parsed = gputoken_options_create();
    gt_request Request{wrap(&M),
                       Pass.empty() ? nullptr : Pass.c_str(),
                       Hook,
                       Parsed,
                       getenv("GPUTOKEN_OPTIONS"),
                       Messages::add,
                       &Found};
    bool Changed = gputoken_options_parse(Parsed, Options.c_str(), Messages::add, &Found) &&
                   gt_run_pipeline(&Request) != GT_UNCHANGED;
    gputoken_options_dispose(Parsed);
    for (const auto &[Severity, Text] : Found.All)
      M.getContext().diagnose(DiagnosticInfoGeneric(Text, Severity));
    return Changed;
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    bool Failed = M.getContext().getDiagHandlerPtr()->HasErrors;
    return !Failed && runOn(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

bool parsePass(StringRef Text, ModulePassManager &Passes,
               ArrayRef<PassBuilder::PipelineElement> /*unused*/) {
  auto [Name, Options] = Text.split('<');
  if (!gt_is_pass_name(Name.str().c_str()) || (Name != Text && !Options.consume_back(">")))
    return false;
  Passes.addPass(Gputoken(Name, Options));
  return true;
}

auto at(gt_hook Hook) {
  return [Hook](ModulePassManager &Passes, auto...) { Passes.addPass(Gputoken(Hook)); };
}

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parsePass);
  Builder.registerPipelineStartEPCallback(at(GT_BEFORE_OPTIMIZER));
  Builder.registerOptimizerLastEPCallback(at(GT_AFTER_OPTIMIZER));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(at(GT_BEFORE_OPTIMIZER));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(at(GT_AFTER_LINK_TIME_OPTIMIZER));
}

// True would say that code has been generated; after an error that keeps it from the back end.
bool beforeCodeGeneration(Module &M, TargetMachine & /*unused*/, CodeGenFileType /*unused*/,
                          raw_pwrite_stream & /*unused*/) {
  const bool &Failed = M.getContext().getDiagHandlerPtr()->HasErrors;
  if (!Failed)
    Gputoken(GT_BEFORE_CODE_GENERATION).runOn(M);
  return Failed;
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "gputoken", gputoken_version(), registerPasses,
          beforeCodeGeneration};
}
