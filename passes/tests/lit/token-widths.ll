; llvm.alloc.token.id folds to the target's width of token, whatever width it is asked in.
; RUN: for triple in dxil-pc-shadermodel6.6-library dxilv1.5-pc-shadermodel6.5-compute spirv32 spirv1.6-unknown-vulkan1.3 nvptx i386-linux-gnu; do \
; RUN:   gputoken instrument -S --mode=typehash --target=$triple %s | FileCheck %s --check-prefix=NARROW || exit; done
; RUN: for triple in amdgcn-amd-amdhsa nvptx64-nvidia-cuda spirv64 aarch64-linux-gnu; do \
; RUN:   gputoken instrument -S --mode=typehash --target=$triple %s | FileCheck %s --check-prefix=WIDE || exit; done
; NARROW: ret i64 2043277363
; WIDE: ret i64 2689373973731826898

define i64 @token() {
  %token = call i64 @llvm.alloc.token.id.i64(metadata !{!"int", i1 false})
  ret i64 %token
}
