plugin_routing: {modules: {glass: {redirect: lab.tools.mirror}}}
