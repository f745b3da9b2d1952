window.__ModuleLoader__.load({id:"tripod-jev",factory:()=>({apply(){}})});
