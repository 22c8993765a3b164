#include "modules.h"

#include "report/string_tools.h"
#include "runtime.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#define EXECUTABLE "/proc/self/exe"
/* Every compiler of HIP or CUDA describes each file's device code in this section. */
#ifdef GPUTOKEN_FOR_CUDA
#define DEVICE_CODE_SECTION ".nvFatBinSegment"
#else
#define DEVICE_CODE_SECTION ".hipFatBinSegment"
#endif

static const char *path_of(const struct dl_phdr_info *module) {
  return *module->dlpi_name ? module->dlpi_name : EXECUTABLE;
}

static char *resolved(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : gt_format("%s", path);
}

static json_t *name_of(const char *path) {
  GT_AUTOFREE char *real = resolved(path);
  return gt_json_from_bytes(basename(real), strlen(basename(real)));
}

/* By address */

typedef struct module_search {
  uintptr_t address, base;
  const char *path;
} module_search;

static int holds_address(struct dl_phdr_info *module, size_t size, void *context) {
  (void)size;
  module_search *search = context;
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        search->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      search->base = module->dlpi_addr;
      search->path = path_of(module);
      return true;
    }
  }
  return false;
}

/* Not dladdr, whose lock a thread may hold while a constructor of its library waits for ours. */
static module_search find_module(uintptr_t address) {
  module_search search = {address, .path = ""};
  dl_iterate_phdr(holds_address, &search);
  return search;
}

char *gt_module_at(uintptr_t address, uintptr_t *offset) {
  module_search found = find_module(address);
  *offset = address - found.base;
  return resolved(found.path);
}

json_t *gt_module_name(const void *address) {
  return name_of(find_module((uintptr_t)address).path);
}

bool gt_is_in_executable(const void *address) {
  return strcmp(find_module((uintptr_t)address).path, EXECUTABLE) == 0;
}

/* By contents. Sections are not described in memory, so these read the files. */

static bool read_at(int file, void *to, size_t size, uint64_t offset) {
  return pread(file, to, size, (off_t)offset) == (ssize_t)size;
}

static bool section_has(int file, const ElfW(Shdr) * section, const char *name) {
  GT_AUTOFREE char *names = malloc(section->sh_size);
  return names && read_at(file, names, section->sh_size, section->sh_offset) &&
         memmem(names, section->sh_size, name, strlen(name));
}

typedef enum name_table { SECTION_NAMES, DYNAMIC_SYMBOLS } name_table;

static bool has_name(const char *path, name_table table, const char *name) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  ElfW(Ehdr) header;
  ElfW(Shdr) section;
  bool has_header = read_at(file, &header, sizeof header, 0);
  bool found = false;
  for (size_t i = 0; has_header && !found && i < header.e_shnum &&
                     read_at(file, &section, sizeof section, header.e_shoff + i * sizeof section);
       i++) {
    bool is_table = table == SECTION_NAMES
                        ? i == header.e_shstrndx
                        : section.sh_type == SHT_STRTAB && section.sh_flags & SHF_ALLOC;
    found = is_table && section_has(file, &section, name);
  }
  close(file);
  return found;
}

static int add_if_device_code(struct dl_phdr_info *module, size_t size, void *names) {
  (void)size;
  if (has_name(path_of(module), SECTION_NAMES, DEVICE_CODE_SECTION))
    json_array_append_new(names, name_of(path_of(module)));
  return false;
}

json_t *gt_modules_with_device_code(void) {
  json_t *names = json_array();
  dl_iterate_phdr(add_if_device_code, names);
  return names;
}

/* CUDA's runtime is usually static, and then only the device code shows. */
bool gt_executable_uses_runtime(void) {
  return has_name(EXECUTABLE, DYNAMIC_SYMBOLS, GT_RUNTIME "Free") ||
         has_name(EXECUTABLE, SECTION_NAMES, DEVICE_CODE_SECTION);
}
