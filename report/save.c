/* Where a process writes its report. The processes of one job must not overwrite each other, even
 * in containers that all have one host name and one process number. */
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_NAME "gputoken-%h-%p.json"

/* From Open MPI, MPICH and its kin, Cray's PALS, torchrun and Slurm; NULL outside a job. */
static const char *rank_in_job(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                      "PALS_RANKID",          "RANK",      "SLURM_PROCID"};
  for (size_t i = 0; i < GT_LENGTH_OF(names); i++) {
    const char *rank = getenv(names[i]);
    if (rank && *rank && !rank[strspn(rank, "0123456789")])
      return rank;
  }
  return NULL;
}

typedef struct expansion {
  char *path;
  bool has_process, has_rank;
} expansion;

static expansion expand(const char *pattern) {
  expansion result = {0};
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, HOST_NAME_MAX);
  gt_writer path;
  gt_start_writing(&path);
  for (const char *at = pattern; *at; at++) {
    int escape = at[0] == '%' && at[1] && strchr("hpr%", at[1]) ? *++at : 0;
    result.has_process |= escape == 'p';
    result.has_rank |= escape == 'r';
    if (escape == 'h')
      fputs(host, path.stream);
    else if (escape == 'p')
      fprintf(path.stream, "%d", getpid());
    else if (escape == 'r')
      fputs(rank_in_job() ? rank_in_job() : "0", path.stream);
    else
      fputc(*at, path.stream);
  }
  result.path = gt_finish_writing(&path);
  return result;
}

static char *with_suffix(const char *path, const char *suffix) {
  int stem = (int)(strlen(path) - (gt_ends_with(path, ".json") ? strlen(".json") : 0));
  return gt_format("%.*s-%s%s", stem, path, suffix, path + stem);
}

/* Makes an empty file at `wanted`, or at the first name after it that nobody has. */
static char *claim(const char *wanted) {
  char *path = gt_format("%s", wanted);
  for (unsigned n = 2;; n++) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0)
      close(file);
    if (file >= 0 || errno != EEXIST)
      return path;
    GT_AUTOFREE char *number = gt_format("%u", n);
    free(path);
    path = with_suffix(wanted, number);
  }
}

/* Such as S_IFDIR; 0 if nothing is there. */
static mode_t kind_of(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static bool is_stream(const char *path) {
  mode_t kind = kind_of(path);
  return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
         (kind && kind != S_IFREG && kind != S_IFDIR);
}

static void make_folders_for(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(path, 0777);
    *slash = '/';
  }
}

static char *choose_path(const char *pattern, bool *claimed) {
  expansion given = expand(pattern);
  GT_AUTOFREE char *name = given.path;
  GT_AUTOFREE char *own_name = expand(DEFAULT_NAME).path;
  bool needs_slash = *name && !gt_ends_with(name, "/");
  bool is_folder = !needs_slash || kind_of(name) == S_IFDIR;
  GT_AUTOFREE char *path =
      gt_format("%s%s%s", name, is_folder && needs_slash ? "/" : "", is_folder ? own_name : "");
  make_folders_for(path);
  *claimed = is_folder || given.has_process;
  if (*claimed)
    return claim(path);
  /* Rank 0 keeps the name, since a lone program in a batch job has that rank too. */
  const char *rank = rank_in_job();
  return rank && strcmp(rank, "0") != 0 && !given.has_rank && !is_stream(path)
             ? with_suffix(path, rank)
             : gt_format("%s", path);
}

/* These two give 0 or an errno. */
static int append_to(const char *path, const char *json) {
  FILE *file = fopen(path, "ae");
  if (!file)
    return errno;
  int error = fprintf(file, "%s\n", json) < 0 ? errno : 0;
  return fclose(file) == 0 ? error : errno;
}

static int replace(const char *path, const char *json) {
  GT_AUTOFREE char *wanted = gt_format("%s.tmp", path);
  GT_AUTOFREE char *draft = claim(wanted);
  int error = append_to(draft, json);
  if (!error && rename(draft, path) != 0)
    error = errno;
  if (error)
    unlink(draft);
  return error;
}

/* It goes to `earlier`, or for NULL by the pattern. An interrupt waits, so that it leaves neither an
 * empty file nor a temporary one. */
static char *save(const json_t *report, const char *pattern, const char *earlier, char **problem) {
  GT_AUTOFREE char *json = json_dumps(report, JSON_INDENT(2));
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  bool claimed = false;
  char *path = earlier ? gt_format("%s", earlier) : choose_path(pattern, &claimed);
  bool stream = is_stream(path);
  int error = stream ? 0 : replace(path, json);
  if (error && claimed)
    unlink(path);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (stream)
    error = append_to(path, json);
  if (!error)
    return path;
  *problem = gt_format("%s: %s", path, strerror(error));
  free(path);
  return NULL;
}

static const char *pattern_from_environment(void) {
  const char *pattern = getenv("GPUTOKEN_REPORT");
  return pattern ? pattern : "";
}

char *gt_save_report(const json_t *report, const char *pattern, char **problem) {
  return save(report, pattern ? pattern : pattern_from_environment(), NULL, problem);
}

char *gt_save_report_again(const json_t *report, const char *path, char **problem) {
  return save(report, "", path, problem);
}

bool gt_saves_to_stream(void) { return is_stream(pattern_from_environment()); }
