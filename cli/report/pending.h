#pragma weak build_begin
#pragma weak build_end
#pragma weak build_run_command
#pragma weak results_new_generation
#pragma weak results_load
#pragma weak results_free
#pragma weak run_prepare
#pragma weak run_finish
#pragma weak run_options
#pragma weak selection_options
#pragma weak instrumentation_options
#pragma weak selection_is_given
#pragma weak selection_from_arguments
#pragma weak selection_free
#pragma weak selection_is_saved
#pragma weak selection_load
#pragma weak source_read
#pragma weak source_line
#pragma weak source_free
struct user_command;
bool build_run_command(struct user_command *command, struct error *error);
