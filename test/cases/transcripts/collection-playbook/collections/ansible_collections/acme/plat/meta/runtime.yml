action_groups: {all_of_it: [say]}
