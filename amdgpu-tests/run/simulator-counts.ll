; The count is that of the code object's own IR, summed over lanes, under every scheduler. A lane
; executes 3 instructions before the loop and 2 after it. It makes id + 1 trips, each of 4
; instructions and 3 more in the callee. With ids from 0 to 63 that is 64 * 5 + 2080 * 7.
; RUN: %make-loader -o %t.loader
; RUN: gputoken instrument --simulate %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o
; RUN: ld.lld -shared --no-undefined %t.o -o %t.co
; RUN: env GPUTOKEN_COUNT=1 %t.loader %t.co trips 64 2>&1 | FileCheck %s
; RUN: env GPUTOKEN_COUNT=1 GPUTOKEN_SEED=3 %t.loader %t.co trips 64 2>&1 | FileCheck %s
; RUN: env GPUTOKEN_COUNT=1 GPUTOKEN_MODEL=h100 %t.loader %t.co trips 64 2>&1 | FileCheck %s
; RUN: env GPUTOKEN_COUNT=instructions %t.loader %t.co trips 64 2>&1 | FileCheck %s --check-prefix=ONLY
; RUN: env GPUTOKEN_COUNT=all not %t.loader %t.co trips 64 2>&1 | FileCheck %s --check-prefix=BAD

; CHECK: gputoken: trips: 1 waves, each with 0.00 atomics for 0.00 lanes, and 0.00 atomic loads and stores, instructions=14880{{$}}
; ONLY: gputoken: trips: instructions=14880{{$}}
; BAD: GPUTOKEN_COUNT must be 1 or 'instructions', not 'all'

target triple = "amdgcn-amd-amdhsa"

@last = internal addrspace(3) global i32 poison

define internal void @note(i32 %trip) noinline convergent {
  store volatile i32 %trip, ptr addrspace(3) @last
  call void @llvm.amdgcn.wave.barrier()
  ret void
}

define amdgpu_kernel void @trips(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %small = icmp ult i32 %id, 64
  call void @llvm.assume(i1 %small)
  br label %again
again:
  %trip = phi i32 [ 0, %entry ], [ %next, %again ]
  call void @note(i32 %trip)
  %next = add i32 %trip, 1
  %more = icmp ult i32 %trip, %id
  br i1 %more, label %again, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
